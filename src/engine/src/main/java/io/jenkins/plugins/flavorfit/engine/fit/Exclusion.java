package io.jenkins.plugins.flavorfit.engine.fit;

/**
 * A flavor that the settings forbid.
 *
 * @param cause a clause for people
 */
public record Exclusion(Offer offer, String cause) {}
