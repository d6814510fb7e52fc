/** What machines have cost, and for whom. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.engine.spend;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
