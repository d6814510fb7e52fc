package io.jenkins.plugins.flavorfit;

import hudson.util.FormValidation;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.function.Consumer;
import java.util.function.Function;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;

/** Reads and checks settings that are kept as the administrator wrote them. */
final class Fields {
    private Fields() {}

    static <T> T read(String field, @Nullable String text, Function<String, T> parser, T ifEmpty) {
        try {
            return text == null || text.isBlank() ? ifEmpty : parser.apply(text);
        } catch (BadInputException e) {
            throw new BadInputException(field + ": " + e.getMessage(), e);
        }
    }

    /** For a field that may be left empty. */
    static FormValidation check(@Nullable String text, Consumer<String> parser) {
        Jenkins.get().checkPermission(Jenkins.SYSTEM_READ);
        try {
            if (text != null && !text.isBlank()) {
                parser.accept(text);
            }
            return FormValidation.ok();
        } catch (BadInputException e) {
            return FormValidation.error(e.getMessage());
        }
    }

    static FormValidation required(@Nullable String text) {
        Jenkins.get().checkPermission(Jenkins.SYSTEM_READ);
        return FormValidation.validateRequired(text);
    }

    /** For a whole number that may be left empty. */
    static FormValidation count(@Nullable String text) {
        Jenkins.get().checkPermission(Jenkins.SYSTEM_READ);
        return text == null || text.isBlank() ? FormValidation.ok() : FormValidation.validateNonNegativeInteger(text);
    }

    static double price(String text) {
        return decimal(text, "a price; write a number such as 0.5");
    }

    static double decimal(String text, String what) {
        if (!text.strip().matches("\\d{1,12}(\\.\\d+)?|\\.\\d+")) {
            throw new BadInputException("'" + text + "' is not " + what);
        }
        return Double.parseDouble(text);
    }

    static String trimmed(@Nullable String text) {
        return text == null ? "" : text.strip();
    }
}
