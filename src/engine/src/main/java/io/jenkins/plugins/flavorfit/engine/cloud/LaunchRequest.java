package io.jenkins.plugins.flavorfit.engine.cloud;

import io.jenkins.plugins.flavorfit.engine.fit.Flavor;

/**
 * One machine to launch.
 *
 * @param machineId our name for it: lower-case letters, digits and hyphens, at most 63, and never used twice
 * @param flavor if the template boots from a volume, its disk is the size to order
 */
public record LaunchRequest(String machineId, String template, Flavor flavor) {}
