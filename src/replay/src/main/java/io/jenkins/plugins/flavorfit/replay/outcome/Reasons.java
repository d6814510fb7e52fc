package io.jenkins.plugins.flavorfit.replay.outcome;

import io.jenkins.plugins.flavorfit.engine.Reason;
import java.util.HashMap;
import java.util.Map;

/** Lets equal reasons share one object, so that keeping one for each of a million jobs costs little. */
public final class Reasons {
    private static final int MAX_KNOWN = 20_000;

    private final Map<Reason, Reason> known = new HashMap<>();

    public Reason shared(Reason reason) {
        if (known.size() >= MAX_KNOWN) {
            known.clear();
        }
        return known.computeIfAbsent(reason, first -> first);
    }
}
