<?xml version='1.1' encoding='UTF-8'?>
<flow-definition>
  <description>Four branches of unequal sizes, packed onto fewer machines.</description>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition">
    <script><![CDATA[def branch(label) {
    return { node(label) { sh 'echo "$FLAVORFIT_CORES cores, $FLAVORFIT_MEMORY_MIB MiB"; sleep 5' } }
}
parallel(
    compile: branch('linux && cores=2 && mem=7GB'),
    test: branch('linux && cores=2 && mem=7GB'),
    lint: branch('linux && cores=1 && mem=1GB'),
    docs: branch('linux'))
]]></script>
    <sandbox>true</sandbox>
  </definition>
</flow-definition>
