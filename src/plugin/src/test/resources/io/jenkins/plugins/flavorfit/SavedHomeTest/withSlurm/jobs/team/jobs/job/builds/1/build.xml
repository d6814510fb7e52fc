<?xml version='1.1' encoding='UTF-8'?>
<build>
  <actions>
    <io.jenkins.plugins.flavorfit.plugin.label.LabelSwap>
      <written>linux&amp;&amp;mem=auto</written>
      <swapped>linux &amp;&amp; flavorfit</swapped>
    </io.jenkins.plugins.flavorfit.plugin.label.LabelSwap>
    <hudson.model.CauseAction>
      <causeBag class="linked-hash-map">
        <entry>
          <hudson.model.Cause_-LegacyCodeCause>
            <stackTrace>
              <trace>hudson.model.Cause$LegacyCodeCause.&lt;init&gt;(Cause.java:138)</trace>
              <trace>hudson.model.AbstractProject.scheduleBuild2(AbstractProject.java:843)</trace>
              <trace>org.jvnet.hudson.test.JenkinsRule.buildAndAssertSuccess(JenkinsRule.java:1525)</trace>
              <trace>io.jenkins.plugins.flavorfit.SavedHomeMaker.lambda$write$1(SavedHomeMaker.java:68)</trace>
              <trace>org.jvnet.hudson.test.JenkinsSessionRule$2.evaluate(JenkinsSessionRule.java:107)</trace>
              <trace>org.jvnet.hudson.test.JenkinsRule$1.evaluate(JenkinsRule.java:658)</trace>
              <trace>org.junit.internal.runners.statements.FailOnTimeout$CallableStatement.call(FailOnTimeout.java:299)</trace>
              <trace>org.junit.internal.runners.statements.FailOnTimeout$CallableStatement.call(FailOnTimeout.java:293)</trace>
              <trace>java.base/java.util.concurrent.FutureTask.run(FutureTask.java:264)</trace>
              <trace>java.base/java.lang.Thread.run(Thread.java:840)</trace>
            </stackTrace>
          </hudson.model.Cause_-LegacyCodeCause>
          <int>1</int>
        </entry>
      </causeBag>
    </hudson.model.CauseAction>
    <io.jenkins.plugins.flavorfit.plugin.pages.PlacementsAction>
      <version>1</version>
      <stints class="java.util.concurrent.CopyOnWriteArrayList">
        <io.jenkins.plugins.flavorfit.plugin.pages.Stint>
          <jobId>1c0b6e22-1</jobId>
          <work>team/job</work>
          <demand>1 core, 1 GiB of memory</demand>
          <agent>demo-30512035</agent>
          <flavor>local.tiny</flavor>
          <why>Needs 1 core (from size small of the job), 1 GiB of memory (auto with no history yet, so from size small of the job). Runs on demo-30512035, flavor local.tiny: it is idle, with 1 core, 1.55 GB of memory, 16 GiB of disk free. It was launched because local.tiny is the cheapest flavor that holds 1 core, 1 GiB of memory</why>
          <priced>true</priced>
          <neighbours/>
          <cost>3.7905555555555556E-5</cost>
          <machineHours>0.0018952777777777778</machineHours>
        </io.jenkins.plugins.flavorfit.plugin.pages.Stint>
      </stints>
    </io.jenkins.plugins.flavorfit.plugin.pages.PlacementsAction>
  </actions>
  <queueId>1</queueId>
  <timestamp>1798284735375</timestamp>
  <startTime>1798284735395</startTime>
  <result>SUCCESS</result>
  <duration>6640</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <builtOn>demo-30512035</builtOn>
  <workspace>/var/lib/jenkins/flavorfit/demo-52da5b9ac89a0369/machines/demo-30512035/workspace/team/job</workspace>
  <hudsonVersion>2.516.3</hudsonVersion>
  <scm class="hudson.scm.NullChangeLogParser"/>
  <culprits class="java.util.Collections$UnmodifiableSet">
    <c class="sorted-set"/>
  </culprits>
</build>