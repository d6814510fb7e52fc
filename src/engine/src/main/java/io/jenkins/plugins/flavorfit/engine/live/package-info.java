/** Hosts a controller on real threads and the real clock. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.engine.live;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
