package io.jenkins.plugins.flavorfit;

import com.cloudbees.jenkins.plugins.sshcredentials.SSHUserPrivateKey;
import hudson.Util;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import hudson.util.Secret;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.clouds.ssh.HostKeyPins;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshSettings;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshShell;
import io.jenkins.plugins.flavorfit.engine.cloud.UserData;
import java.io.IOException;
import java.util.List;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A template whose machines are reached over SSH. */
public abstract class RemoteTemplate extends AgentTemplate {
    public static final int DEFAULT_SSH_PORT = 22;

    private String sshCredentialsId = "";
    private int sshPort = DEFAULT_SSH_PORT;
    private @Nullable String workDirectory;
    private @Nullable String javaPath;

    protected RemoteTemplate(String name) {
        super(name);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public Shell openShell(String machineId, String address, HostKeyPins pins) throws IOException {
        return SshShell.connect(machineId, address, sshSettings(), pins);
    }

    /** What its machines are handed at launch. */
    UserData userDataOfMachines() {
        return UserData.NONE;
    }

    SshSettings sshSettings() {
        SSHUserPrivateKey login =
                StoredCredentials.find(SSHUserPrivateKey.class, sshCredentialsId, "SSH username with private key");
        String key = login.getPrivateKeys().stream().findFirst().orElse("");
        return new SshSettings(login.getUsername(), sshPort, key, Secret.toString(login.getPassphrase()), null);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public String workDirectoryOn(String machineId, String address) {
        // Machines may share a home over the network.
        return workDirectory == null ? "flavorfit/" + machineId : workDirectory;
    }

    @Restricted(NoExternalUse.class)
    @Override
    public List<String> javaCommand() {
        return List.of(javaPath == null ? "java" : javaPath);
    }

    public String getSshCredentialsId() {
        return sshCredentialsId;
    }

    @DataBoundSetter
    public void setSshCredentialsId(@Nullable String sshCredentialsId) {
        this.sshCredentialsId = Fields.trimmed(sshCredentialsId);
    }

    public int getSshPort() {
        return sshPort;
    }

    @DataBoundSetter
    public void setSshPort(int sshPort) {
        this.sshPort = sshPort;
    }

    public @Nullable String getWorkDirectory() {
        return workDirectory;
    }

    @DataBoundSetter
    public void setWorkDirectory(@Nullable String workDirectory) {
        this.workDirectory = Util.fixEmptyAndTrim(workDirectory);
    }

    public @Nullable String getJavaPath() {
        return javaPath;
    }

    @DataBoundSetter
    public void setJavaPath(@Nullable String javaPath) {
        this.javaPath = Util.fixEmptyAndTrim(javaPath);
    }

    /** Fills and checks the fields for SSH. */
    @Restricted(NoExternalUse.class)
    public abstract static class RemoteDescriptor extends TemplateDescriptor {
        @POST
        public ListBoxModel doFillSshCredentialsIdItems(@QueryParameter String sshCredentialsId) {
            return StoredCredentials.choices(SSHUserPrivateKey.class, sshCredentialsId);
        }

        @POST
        public FormValidation doCheckSshPort(@QueryParameter String value) {
            Jenkins.get().checkPermission(Jenkins.SYSTEM_READ);
            return FormValidation.validateIntegerInRange(value, 1, 65535);
        }
    }
}
