/** What people run today, as policies for a replay to compare with. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.replay.peers;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
