/** What builds really use, and what follows from it. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.usage;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
