package io.jenkins.plugins.flavorfit;

import hudson.Extension;
import hudson.ExtensionList;
import hudson.Util;
import hudson.model.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jenkins.model.GlobalConfiguration;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.StaplerRequest2;

/** The settings that belong to no one cloud. */
@Extension
@Symbol("flavorfit")
public final class FlavorfitConfiguration extends GlobalConfiguration {
    private volatile List<NamedSize> sizes = new ArrayList<>();

    public FlavorfitConfiguration() {
        load();
    }

    public static FlavorfitConfiguration get() {
        return ExtensionList.lookupSingleton(FlavorfitConfiguration.class);
    }

    public List<NamedSize> getSizes() {
        return Collections.unmodifiableList(sizes);
    }

    @DataBoundSetter
    public void setSizes(@Nullable List<NamedSize> sizes) {
        Set<String> names = new HashSet<>();
        for (NamedSize size : Util.fixNull(sizes)) {
            if (!names.add(size.getName())) {
                throw new Failure("Two sizes are named '" + size.getName() + "'; rename one");
            }
        }
        this.sizes = new ArrayList<>(Util.fixNull(sizes));
        save();
    }

    @Restricted(NoExternalUse.class)
    public @Nullable NamedSize size(String name) {
        return sizes.stream()
                .filter(size -> size.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    @Override
    public boolean configure(StaplerRequest2 request, JSONObject form) {
        // The form leaves an empty list out.
        if (!form.has("sizes")) {
            setSizes(List.of());
        }
        request.bindJSON(this, form);
        return true;
    }
}
