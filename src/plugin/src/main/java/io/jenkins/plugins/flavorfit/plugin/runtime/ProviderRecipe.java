package io.jenkins.plugins.flavorfit.plugin.runtime;

import io.jenkins.plugins.flavorfit.engine.cloud.Provider;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** All that a provider is made from, credentials included. Equal recipes give equal providers. */
@Restricted(NoExternalUse.class)
public interface ProviderRecipe {
    Provider create();
}
