/** Hosts the controller on simulated time, over a simulated cloud. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
