/** Reads catalogs, traces and jobs files. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.input;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
