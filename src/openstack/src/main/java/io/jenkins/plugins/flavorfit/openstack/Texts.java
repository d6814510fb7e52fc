package io.jenkins.plugins.flavorfit.openstack;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import org.jspecify.annotations.Nullable;

/** Tidies settings as forms and environments deliver them. */
final class Texts {
    private Texts() {}

    static @Nullable String optional(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }

    static String required(@Nullable String text, String what) {
        String given = optional(text);
        if (given == null) {
            throw new BadInputException(what + " is not set");
        }
        return given;
    }
}
