/** The {@code flavorfit} command. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
