/** Runs commands on real machines, under the same controller as in Jenkins. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.cli.run;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
