/** Writes an outcome as JSON, CSV and a page. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
