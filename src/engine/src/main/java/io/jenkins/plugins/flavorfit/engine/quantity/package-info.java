/** Sizes, durations and overheads as users write them. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.engine.quantity;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
