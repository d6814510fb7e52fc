/** Replays one trace under several set-ups. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.compare;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
