/** Changes a recorded workload before it is replayed: its span, its pace and its sizes. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.shape;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
