/** The engine: quantities, fit, the planner and the controller. It reads no clock, file or random source. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.engine;

import org.jspecify.annotations.NullMarked;
