/** What a live controller keeps on disk. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.clouds.state;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
