package io.jenkins.plugins.flavorfit;

import io.jenkins.plugins.flavorfit.clouds.shell.Posix;
import io.jenkins.plugins.flavorfit.engine.cloud.UserData;
import io.jenkins.plugins.flavorfit.plugin.agent.InitScript;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import jenkins.slaves.JnlpAgentReceiver;
import org.jspecify.annotations.Nullable;

/**
 * User-data that starts an inbound agent.
 *
 * @param own the administrator's user-data, which then has to start the agent itself
 * @param user who runs the agent; root if null
 */
record InboundUserData(
        String jenkinsUrl,
        @Nullable String own,
        @Nullable String initScript,
        @Nullable String user,
        @Nullable String workDirectory,
        List<String> java)
        implements UserData {

    @Override
    public String forMachine(String machineId) {
        String secret = JnlpAgentReceiver.DATABASE.getSecretOf(machineId);
        String folder = RemoteTemplate.workDirectory(workDirectory, machineId);
        if (own != null) {
            return own.replace("${JENKINS_URL}", jenkinsUrl)
                    .replace("${AGENT_NAME}", machineId)
                    .replace("${AGENT_SECRET}", secret)
                    .replace("${AGENT_WORK_DIRECTORY}", folder);
        }
        String jar = Posix.quotePath(folder + "/agent.jar");
        String secretFile = Posix.quotePath(folder + "/secret");
        String asUser = user == null ? "" : "runuser -u " + Posix.quote(user) + " -- ";
        String agent = asUser + java.stream().map(Posix::quote).collect(Collectors.joining(" ")) + " -jar " + jar
                + " -url " + Posix.quote(jenkinsUrl) + " -name " + Posix.quote(machineId) + " -secret @" + secretFile
                + " -webSocket -workDir " + Posix.quotePath(folder);
        List<String> lines = new ArrayList<>(List.of("#!/bin/sh", "set -e"));
        if (initScript != null) {
            lines.add("init=$(mktemp -p /var/tmp); printf %s " + Posix.quote(InitScript.asProgram(initScript))
                    + " >\"$init\"; chmod 700 \"$init\"; \"$init\"; rm \"$init\"");
        }
        lines.add(
                user == null
                        ? "cd \"${HOME:-/root}\""
                        : "cd \"$(getent passwd " + Posix.quote(user) + " | cut -d: -f6)\"");
        lines.add("mkdir -p " + Posix.quotePath(folder));
        lines.add("(umask 077; printf %s " + Posix.quote(secret) + " >" + secretFile + ")");
        lines.add("until curl -fsS -o " + jar + " " + Posix.quote(jenkinsUrl + "jnlpJars/agent.jar")
                + "; do sleep 3; done");
        if (user != null) {
            lines.add("chown -R -- " + Posix.quote(user) + " " + Posix.quotePath(folder));
        }
        // In the background, so that the boot can finish.
        lines.add("(while [ -e " + secretFile + " ]; do " + agent + " || true; sleep 3; done) </dev/null >"
                + Posix.quotePath(folder + "/agent.log") + " 2>&1 &");
        return String.join("\n", lines) + "\n";
    }

    @Override
    public String toString() {
        return "user-data for inbound agents";
    }
}
