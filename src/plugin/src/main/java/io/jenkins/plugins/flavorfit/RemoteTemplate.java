package io.jenkins.plugins.flavorfit;

import com.cloudbees.jenkins.plugins.sshcredentials.SSHUserPrivateKey;
import hudson.Util;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.clouds.ssh.ConsoleCheckedPins;
import io.jenkins.plugins.flavorfit.clouds.ssh.HostKeyPins;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshSettings;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshShell;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.cloud.Console;
import io.jenkins.plugins.flavorfit.engine.cloud.UserData;
import java.io.IOException;
import jenkins.model.Jenkins;
import jenkins.util.SystemProperties;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A template whose machines are in a real cloud. */
public abstract class RemoteTemplate extends JavaTemplate {
    public static final int DEFAULT_SSH_PORT = 22;

    private final String image;
    private @Nullable String keyPair;
    private @Nullable String securityGroups;
    private String sshCredentialsId = "";
    private int sshPort = DEFAULT_SSH_PORT;
    private Connection connection = Connection.SSH;
    private boolean strictHostKeys;
    private @Nullable String userData;
    private @Nullable String inboundUser;

    protected RemoteTemplate(String name, String image) {
        super(name);
        this.image = Fields.trimmed(image);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public Shell openShell(String machineId, String address, HostKeyPins pins, Console console) throws IOException {
        return SshShell.connect(
                machineId, address, sshSettings(), new ConsoleCheckedPins(pins, console, strictHostKeys));
    }

    @Restricted(NoExternalUse.class)
    @Override
    public boolean isInbound() {
        return connection == Connection.INBOUND;
    }

    @Restricted(NoExternalUse.class)
    @Override
    public @Nullable String scriptBeforeAgent() {
        return getInitScript();
    }

    /** What its machines are handed at launch. */
    UserData userDataOfMachines() {
        if (!isInbound()) {
            return new UserData.Fixed(Util.fixNull(userData));
        }
        String url = SystemProperties.getString(
                "jenkins.agent.inboundUrl", Jenkins.get().getRootUrl());
        if (url == null) {
            throw new BadInputException("inbound agents need Jenkins' URL; set it under Manage Jenkins, System");
        }
        return new InboundUserData(url, userData, getInitScript(), inboundUser, getWorkDirectory(), javaCommand());
    }

    SshSettings sshSettings() {
        return StoredCredentials.ssh(sshCredentialsId, sshPort);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public String workDirectoryOn(String machineId, String address) {
        return workDirectory(getWorkDirectory(), machineId);
    }

    static String workDirectory(@Nullable String configured, String machineId) {
        // Machines may share a home over the network.
        return configured == null ? "flavorfit/" + machineId : configured;
    }

    public String getImage() {
        return image;
    }

    public @Nullable String getKeyPair() {
        return keyPair;
    }

    @DataBoundSetter
    public void setKeyPair(@Nullable String keyPair) {
        this.keyPair = Util.fixEmptyAndTrim(keyPair);
    }

    public @Nullable String getSecurityGroups() {
        return securityGroups;
    }

    @DataBoundSetter
    public void setSecurityGroups(@Nullable String securityGroups) {
        this.securityGroups = Util.fixEmptyAndTrim(securityGroups);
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

    public Connection getConnection() {
        return connection;
    }

    @DataBoundSetter
    public void setConnection(Connection connection) {
        this.connection = connection;
    }

    public boolean isStrictHostKeys() {
        return strictHostKeys;
    }

    @DataBoundSetter
    public void setStrictHostKeys(boolean strictHostKeys) {
        this.strictHostKeys = strictHostKeys;
    }

    public @Nullable String getUserData() {
        return userData;
    }

    @DataBoundSetter
    public void setUserData(@Nullable String userData) {
        this.userData = Util.fixEmptyAndTrim(userData);
    }

    public @Nullable String getInboundUser() {
        return inboundUser;
    }

    @DataBoundSetter
    public void setInboundUser(@Nullable String inboundUser) {
        this.inboundUser = Util.fixEmptyAndTrim(inboundUser);
    }

    /** Fills and checks the fields that all remote templates have. */
    @Restricted(NoExternalUse.class)
    public abstract static class RemoteDescriptor extends TemplateDescriptor {
        @POST
        public FormValidation doCheckImage(@QueryParameter String value) {
            return Fields.required(value);
        }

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
