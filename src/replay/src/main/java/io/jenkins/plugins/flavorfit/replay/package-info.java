/** Recorded workloads: reading them, replaying them on simulated time, and reporting what came of it. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
