package io.jenkins.plugins.flavorfit;

import hudson.Extension;
import hudson.Util;
import hudson.util.FormValidation;
import io.jenkins.plugins.flavorfit.openstack.ServerTemplate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** Agents on OpenStack servers. */
public final class OpenStackTemplate extends RemoteTemplate {
    private final String image;
    private final String network;
    private @Nullable String keyPair;
    private @Nullable String securityGroups;

    @DataBoundConstructor
    public OpenStackTemplate(String name, String image, String network) {
        super(name);
        this.image = Fields.trimmed(image);
        this.network = Fields.trimmed(network);
    }

    ServerTemplate forProvider() {
        List<String> groups = Arrays.stream(Fields.trimmed(securityGroups).split(","))
                .map(String::strip)
                .filter(group -> !group.isEmpty())
                .toList();
        return new ServerTemplate(image, network, keyPair, groups);
    }

    @Restricted(NoExternalUse.class)
    @Override
    protected String imageName() {
        return forProvider().image();
    }

    public String getImage() {
        return image;
    }

    public String getNetwork() {
        return network;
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

    @Extension
    @Restricted(NoExternalUse.class)
    public static final class DescriptorImpl extends RemoteDescriptor {
        @POST
        public FormValidation doCheckImage(@QueryParameter String value) {
            return Fields.required(value);
        }

        @POST
        public FormValidation doCheckNetwork(@QueryParameter String value) {
            return Fields.required(value);
        }
    }
}
