/** Runs one controller for each cloud, and translates between it and Jenkins. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.runtime;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
