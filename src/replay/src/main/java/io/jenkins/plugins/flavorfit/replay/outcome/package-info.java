/** What came of a workload, simulated or real, and the figures drawn from it. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.outcome;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
