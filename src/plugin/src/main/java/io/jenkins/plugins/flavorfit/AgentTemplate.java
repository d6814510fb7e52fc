package io.jenkins.plugins.flavorfit;

import hudson.model.Describable;
import hudson.model.Descriptor;
import hudson.util.FormValidation;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.clouds.ssh.HostKeyPins;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A kind of agent: its labels and software, but not its size. */
public abstract class AgentTemplate implements Describable<AgentTemplate> {
    private final String name;
    private String labels = "";

    protected AgentTemplate(String name) {
        this.name = Fields.trimmed(name);
    }

    /** Makes one attempt to reach a machine. */
    @Restricted(NoExternalUse.class)
    public abstract Shell openShell(String machineId, String address, HostKeyPins pins) throws IOException;

    /** Absolute, or relative to where the shell starts. */
    @Restricted(NoExternalUse.class)
    public abstract String workDirectoryOn(String machineId, String address);

    /** The words that start Java there. */
    @Restricted(NoExternalUse.class)
    public abstract List<String> javaCommand();

    @Restricted(NoExternalUse.class)
    protected abstract String imageName();

    @Restricted(NoExternalUse.class)
    public Template forEngine() {
        if (name.isEmpty()) {
            throw new BadInputException("a template has no name; give it one, such as linux");
        }
        return new Template(name, imageName(), Set.of());
    }

    public String getName() {
        return name;
    }

    public String getLabels() {
        return labels;
    }

    @DataBoundSetter
    public void setLabels(@Nullable String labels) {
        this.labels = Fields.trimmed(labels);
    }

    /** Checks the fields that all templates share. */
    @Restricted(NoExternalUse.class)
    public abstract static class TemplateDescriptor extends Descriptor<AgentTemplate> {
        @POST
        public FormValidation doCheckName(@QueryParameter String value) {
            return Fields.required(value);
        }
    }
}
