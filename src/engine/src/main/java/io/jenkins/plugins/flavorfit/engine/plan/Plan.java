package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.List;

/**
 * A planner's answer.
 *
 * @param reviewAt when to ask again if nothing has happened by then, or {@link Durations#NEVER}
 */
public record Plan(List<Decision> decisions, long reviewAt) {}
