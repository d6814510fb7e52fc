/** Our machines as Jenkins agents. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.agent;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
