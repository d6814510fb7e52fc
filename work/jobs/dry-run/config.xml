<?xml version='1.1' encoding='UTF-8'?>
<flow-definition>
  <description>Asks where builds would run, and launches nothing.</description>
  <definition class="org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition">
    <script><![CDATA[def plan = dryRunPlacement(demands: ['linux && cores=4 && mem=14GB', 'linux && mem=500GB'])
echo "That would add ${plan.pricePerHour} an hour"
]]></script>
    <sandbox>true</sandbox>
  </definition>
</flow-definition>
