package io.jenkins.plugins.flavorfit;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.hudson.plugins.folder.AbstractFolderProperty;
import com.cloudbees.hudson.plugins.folder.AbstractFolderPropertyDescriptor;
import hudson.Extension;
import hudson.model.Item;
import hudson.util.FormValidation;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** The figures that the builds in a folder get unless they state their own. It claims no build for flavorfit. */
public final class FolderRequirements extends AbstractFolderProperty<AbstractFolder<?>> {
    private final String demand;

    @DataBoundConstructor
    public FolderRequirements(String demand) {
        this.demand = Fields.trimmed(demand);
    }

    /** Empty if it is no folder, or has no defaults. Call it only if the Folders plugin is installed. */
    @Restricted(NoExternalUse.class)
    public static String demandOf(Item item) {
        FolderRequirements defaults = item instanceof AbstractFolder<?> folder
                ? folder.getProperties().get(FolderRequirements.class)
                : null;
        return defaults == null ? "" : defaults.demand;
    }

    public String getDemand() {
        return demand;
    }

    @Extension(optional = true)
    @Symbol("flavorfitDefaults")
    @Restricted(NoExternalUse.class)
    public static final class DescriptorImpl extends AbstractFolderPropertyDescriptor {
        @Override
        public String getDisplayName() {
            return "Default resource requirements";
        }

        /** A folder that is saved with the field empty stores nothing of ours. */
        @Override
        public @Nullable FolderRequirements newInstance(@Nullable StaplerRequest2 request, JSONObject form) {
            String demand = form.optString("demand");
            return demand.isBlank() ? null : new FolderRequirements(demand);
        }

        @POST
        public FormValidation doCheckDemand(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return JobRequirements.check(item, value);
        }
    }
}
