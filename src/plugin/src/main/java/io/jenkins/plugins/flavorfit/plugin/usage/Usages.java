package io.jenkins.plugins.flavorfit.plugin.usage;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The latest samples of running builds, and of those that have just ended. */
@Restricted(NoExternalUse.class)
public final class Usages {
    private static final long KEPT_MILLIS = 2 * Durations.MINUTE;
    private static final Map<Long, Usage> LATEST = new ConcurrentHashMap<>();

    private Usages() {}

    /** By the id of the queue item that its executor was given. Null if the build was never sampled. */
    public static @Nullable Usage of(long queueId) {
        return LATEST.get(queueId);
    }

    static void put(long queueId, Usage usage) {
        LATEST.put(queueId, usage);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    static void forgetSoon(long queueId) {
        jenkins.util.Timer.get().schedule(() -> LATEST.remove(queueId), KEPT_MILLIS, TimeUnit.MILLISECONDS);
    }
}
