/** JMH benchmarks. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.bench;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
