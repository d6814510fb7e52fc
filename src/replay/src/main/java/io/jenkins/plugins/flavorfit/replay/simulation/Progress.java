package io.jenkins.plugins.flavorfit.replay.simulation;

/** Hears how far a replay has come, after each of its steps. Whatever it throws ends the replay and reaches the caller. */
@FunctionalInterface
public interface Progress {
    Progress IGNORED = share -> {};

    /** @param share from 0 to 1; it never falls */
    void reached(double share);
}
