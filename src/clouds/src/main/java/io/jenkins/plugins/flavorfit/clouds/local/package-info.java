/** A cloud whose machines are folders on this host. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.clouds.local;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
