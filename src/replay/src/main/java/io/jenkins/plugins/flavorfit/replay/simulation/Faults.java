package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.SplittableRandom;

/**
 * What goes wrong in a simulated cloud.
 *
 * @param bootSpread a boot takes its usual time, give or take up to this share of it
 * @param launchFailures the share of launches that fail
 * @param meanLifeMillis how long a ready machine lasts on average before it is taken back; 0 if it never is
 */
public record Faults(double bootSpread, double launchFailures, long meanLifeMillis, long seed) {
    public static final Faults NONE = new Faults(0, 0, 0, 0);

    /** A job that was lost this often keeps its next machine. Otherwise a long one would never end. */
    public static final int MAX_LOSSES = 3;

    /** What is in store for one machine. Its life is {@link Durations#NEVER} if it is not taken back. */
    record Fate(long bootMillis, boolean failsToStart, long lifeMillis) {}

    public Faults {
        if (!(bootSpread >= 0 && bootSpread <= 1 && launchFailures >= 0 && launchFailures < 1) || meanLifeMillis < 0) {
            throw new IllegalArgumentException("a spread, a share or a life is out of range");
        }
    }

    /** Always draws three numbers, so that the nth launch is as lucky whichever faults are on. */
    Fate draw(SplittableRandom chance, long usualBootMillis) {
        long boot = usualBootMillis + Math.round(usualBootMillis * bootSpread * (2 * chance.nextDouble() - 1));
        boolean fails = chance.nextDouble() < launchFailures;
        long life = Math.max(1, Math.round(-meanLifeMillis * StrictMath.log(1 - chance.nextDouble())));
        return new Fate(boot, fails, meanLifeMillis == 0 ? Durations.NEVER : life);
    }
}
