/** Parallel branches that start together. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.mates;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
