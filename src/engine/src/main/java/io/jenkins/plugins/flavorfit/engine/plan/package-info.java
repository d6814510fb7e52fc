/** The planner's view of the world and its decisions: a snapshot goes in, decisions with reasons come out. */
@Internal
@NullMarked
package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.Internal;
import org.jspecify.annotations.NullMarked;
