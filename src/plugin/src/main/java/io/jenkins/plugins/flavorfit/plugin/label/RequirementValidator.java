package io.jenkins.plugins.flavorfit.plugin.label;

import hudson.Extension;
import hudson.model.Item;
import hudson.model.Label;
import hudson.util.FormValidation;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import jenkins.model.labels.LabelValidator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Says in a job's form what is wrong with its requirements. */
@Extension
@Restricted(NoExternalUse.class)
public final class RequirementValidator implements LabelValidator {
    @Override
    public FormValidation check(Item item, Label label) {
        String error = FlavorfitCloud.claiming().isEmpty()
                ? null
                : BuildLabel.of(label).error();
        return error == null ? FormValidation.ok() : FormValidation.error("flavorfit: " + error);
    }
}
