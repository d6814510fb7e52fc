/** Writes traces and catalogs as our CSV. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.export;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
