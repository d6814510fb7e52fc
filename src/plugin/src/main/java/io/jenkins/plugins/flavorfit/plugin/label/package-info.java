/** Reads requirements out of labels. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.label;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
