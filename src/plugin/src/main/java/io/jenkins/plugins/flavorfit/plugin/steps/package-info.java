/** Pipeline steps. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.steps;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
