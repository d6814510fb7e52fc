package io.jenkins.plugins.flavorfit;

import hudson.model.Descriptor;
import hudson.slaves.Cloud;
import hudson.util.FormValidation;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Overhead;
import jenkins.model.Jenkins;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** Checks the fields that all flavorfit clouds share. */
@Restricted(NoExternalUse.class)
public abstract class FlavorfitCloudDescriptor extends Descriptor<Cloud> {
    @POST
    public FormValidation doCheckMaxMachines(@QueryParameter String value) {
        Jenkins.get().checkPermission(Jenkins.SYSTEM_READ);
        return FormValidation.validatePositiveInteger(value);
    }

    @POST
    public FormValidation doCheckDefaultDemand(@QueryParameter String value) {
        return Fields.check(value, Requirements::parse);
    }

    @POST
    public FormValidation doCheckMemoryOverhead(@QueryParameter String value) {
        return Fields.check(value, Overhead::parse);
    }

    @POST
    public FormValidation doCheckDiskOverhead(@QueryParameter String value) {
        return Fields.check(value, Overhead::parse);
    }

    @POST
    public FormValidation doCheckMaxCores(@QueryParameter String value) {
        return Fields.count(value);
    }

    @POST
    public FormValidation doCheckMaxHourlySpend(@QueryParameter String value) {
        return Fields.check(value, Fields::price);
    }

    /** It reads a file of the controller and may quote it, so it is for administrators. */
    @POST
    public FormValidation doCheckPriceFile(@QueryParameter String value) {
        return Jenkins.get().hasPermission(Jenkins.ADMINISTER)
                ? Fields.check(value, FlavorfitCloud::pricesIn)
                : Fields.check("", text -> {});
    }

    @POST
    public FormValidation doCheckWaitCost(@QueryParameter String value) {
        return Fields.check(value, Fields::price);
    }

    @POST
    public FormValidation doCheckMinimumBilled(@QueryParameter String value) {
        return Fields.check(value, Durations::parseMillis);
    }

    @POST
    public FormValidation doCheckBillingStep(@QueryParameter String value) {
        return Fields.check(value, Durations::parseMillis);
    }

    @POST
    public FormValidation doCheckMaxIdle(@QueryParameter String value) {
        return Fields.check(value, Durations::parseMillis);
    }

    @POST
    public FormValidation doCheckStartTimeout(@QueryParameter String value) {
        return Fields.check(value, Durations::parseMillis);
    }
}
