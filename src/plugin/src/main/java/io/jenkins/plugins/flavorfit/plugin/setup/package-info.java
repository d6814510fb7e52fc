/** What helps an administrator to set a cloud up. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.plugin.setup;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
