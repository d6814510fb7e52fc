package io.jenkins.plugins.flavorfit;

import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.Extension;
import hudson.Util;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.flavorfit.engine.cloud.Provider;
import io.jenkins.plugins.flavorfit.openstack.OpenStackLogin;
import io.jenkins.plugins.flavorfit.openstack.OpenStackProvider;
import io.jenkins.plugins.flavorfit.openstack.OpenStackSettings;
import io.jenkins.plugins.flavorfit.openstack.ServerTemplate;
import io.jenkins.plugins.flavorfit.plugin.runtime.ProviderRecipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jenkinsci.Symbol;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** One project of an OpenStack cloud. */
public final class OpenStackCloud extends FlavorfitCloud {
    private static final String DEFAULT_DOMAIN = "Default";

    private final String endpoint;
    private final String credentialsId;
    private @Nullable String project;
    private @Nullable String region;
    private @Nullable String userDomain;
    private @Nullable String projectDomain;
    private List<OpenStackTemplate> templates = new ArrayList<>();

    @DataBoundConstructor
    public OpenStackCloud(String name, String endpoint, String credentialsId) {
        super(name);
        this.endpoint = Fields.trimmed(endpoint);
        this.credentialsId = Fields.trimmed(credentialsId);
    }

    @Restricted(NoExternalUse.class)
    @Override
    public String account() {
        return String.join("\n", "openstack", endpoint, Fields.trimmed(region), Fields.trimmed(project));
    }

    @Restricted(NoExternalUse.class)
    @Override
    public ProviderRecipe recipe(String owner, Path folder) {
        Map<String, ServerTemplate> servers = new HashMap<>();
        templates.forEach(template -> servers.put(template.getName(), template.forProvider()));
        return new Recipe(new OpenStackSettings(endpoint, region, login(), owner, servers));
    }

    private OpenStackLogin login() {
        StandardUsernamePasswordCredentials stored = StoredCredentials.find(
                StandardUsernamePasswordCredentials.class, credentialsId, "username with password");
        String secret = stored.getPassword().getPlainText();
        if (project == null) {
            return OpenStackLogin.applicationCredential(stored.getUsername(), secret);
        }
        return OpenStackLogin.password(
                stored.getUsername(),
                Objects.requireNonNullElse(userDomain, DEFAULT_DOMAIN),
                secret,
                project,
                Objects.requireNonNullElse(projectDomain, DEFAULT_DOMAIN));
    }

    private record Recipe(OpenStackSettings settings) implements ProviderRecipe {
        @Override
        public Provider create() {
            return new OpenStackProvider(settings);
        }
    }

    public String getEndpoint() {
        return endpoint;
    }

    public String getCredentialsId() {
        return credentialsId;
    }

    public @Nullable String getProject() {
        return project;
    }

    @DataBoundSetter
    public void setProject(@Nullable String project) {
        this.project = Util.fixEmptyAndTrim(project);
    }

    public @Nullable String getRegion() {
        return region;
    }

    @DataBoundSetter
    public void setRegion(@Nullable String region) {
        this.region = Util.fixEmptyAndTrim(region);
    }

    public @Nullable String getUserDomain() {
        return userDomain;
    }

    @DataBoundSetter
    public void setUserDomain(@Nullable String userDomain) {
        this.userDomain = Util.fixEmptyAndTrim(userDomain);
    }

    public @Nullable String getProjectDomain() {
        return projectDomain;
    }

    @DataBoundSetter
    public void setProjectDomain(@Nullable String projectDomain) {
        this.projectDomain = Util.fixEmptyAndTrim(projectDomain);
    }

    @Override
    public List<OpenStackTemplate> getTemplates() {
        return Collections.unmodifiableList(templates);
    }

    @DataBoundSetter
    public void setTemplates(@Nullable List<OpenStackTemplate> templates) {
        this.templates = new ArrayList<>(Util.fixNull(templates));
    }

    @Extension
    @Symbol("flavorfitOpenStack")
    @Restricted(NoExternalUse.class)
    public static final class DescriptorImpl extends FlavorfitCloudDescriptor {
        @Override
        public String getDisplayName() {
            return "flavorfit: OpenStack";
        }

        @POST
        public FormValidation doCheckEndpoint(@QueryParameter String value) {
            return Fields.required(value);
        }

        @POST
        public ListBoxModel doFillCredentialsIdItems(@QueryParameter String credentialsId) {
            return StoredCredentials.choices(StandardUsernamePasswordCredentials.class, credentialsId);
        }
    }
}
