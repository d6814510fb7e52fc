<?xml version='1.1' encoding='UTF-8'?>
<io.jenkins.plugins.flavorfit.FlavorfitConfiguration>
  <sizes>
    <io.jenkins.plugins.flavorfit.NamedSize>
      <name>small</name>
      <demand>cores=1 mem=1GiB</demand>
    </io.jenkins.plugins.flavorfit.NamedSize>
  </sizes>
</io.jenkins.plugins.flavorfit.FlavorfitConfiguration>