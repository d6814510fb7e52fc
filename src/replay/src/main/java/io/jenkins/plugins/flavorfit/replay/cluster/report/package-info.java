/** The files and words that tell of a replay on fixed clusters. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.cluster.report;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
