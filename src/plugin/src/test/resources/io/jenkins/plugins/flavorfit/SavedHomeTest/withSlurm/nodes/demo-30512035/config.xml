<?xml version='1.1' encoding='UTF-8'?>
<io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent>
  <name>demo-30512035</name>
  <description>local.tiny in cloud demo</description>
  <remoteFS>/var/lib/jenkins/flavorfit/demo-52da5b9ac89a0369/machines/demo-30512035</remoteFS>
  <numExecutors>1</numExecutors>
  <mode>EXCLUSIVE</mode>
  <retentionStrategy class="io.jenkins.plugins.flavorfit.plugin.agent.KeptByController"/>
  <launcher class="io.jenkins.plugins.flavorfit.plugin.agent.ShellLauncher"/>
  <label>linux flavorfit</label>
  <nodeProperties/>
  <runtimeKey>demo-52da5b9ac89a0369</runtimeKey>
  <address>/var/lib/jenkins/flavorfit/demo-52da5b9ac89a0369/machines/demo-30512035</address>
  <template class="io.jenkins.plugins.flavorfit.LocalTemplate">
    <name>main</name>
    <labels>linux</labels>
    <nodeProperties/>
    <minMachines>1</minMachines>
    <maxBuilds>0</maxBuilds>
  </template>
  <bookings/>
</io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent>