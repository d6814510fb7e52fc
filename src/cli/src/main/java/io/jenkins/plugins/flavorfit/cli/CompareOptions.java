package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The set-ups that are replayed beside the one that the other options describe. */
final class CompareOptions {
    private static final int MAX_SET_UPS = 24;

    @Option(
            names = "--compare",
            paramLabel = "OPTION=VALUE,...",
            completionCandidates = Keys.class,
            description = {
                "Also replay with each of these values, all else being equal. May be repeated.",
                "OPTION is policy, catalog, max-machines, wait-cost or sizes."
            })
    private List<String> terms = new ArrayList<>();

    static final class Keys implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(Variant.Key.values()).map(key -> key + "=").iterator();
        }
    }

    /** Each set-up with a name of its own, the subject first. */
    Map<Variant, String> variants(Variant subject) {
        Map<Variant, String> names = new LinkedHashMap<>();
        Set<Variant.Key> varied = EnumSet.of(Variant.Key.POLICY);
        names.put(subject, "");
        for (String term : terms) {
            try {
                varied.add(add(term, subject, names));
            } catch (NumberFormatException e) {
                throw new BadInputException(
                        "--compare " + term + ": write numbers, as in max-machines=4,8,none or wait-cost=0.1,10", e);
            } catch (BadInputException e) {
                throw new BadInputException("--compare " + term + ": " + e.getMessage(), e);
            }
        }
        names.put(subject, varied.stream().map(subject::label).collect(Collectors.joining(", ")));
        return names;
    }

    private static Variant.Key add(String term, Variant subject, Map<Variant, String> names) {
        String[] parts = term.split("=", 2);
        if (parts.length < 2) {
            throw new BadInputException("write it like policy=templates,karpenter");
        }
        Variant.Key key = oneOf(Variant.Key.values(), parts[0].strip());
        for (String value : parts[1].split(",", -1)) {
            if (value.isBlank()) {
                throw new BadInputException("a value is missing");
            }
            Variant variant = subject.with(key, value.strip());
            // Catalogs in two folders may have one name.
            String label = variant.label(key);
            names.putIfAbsent(
                    variant, names.containsValue(label) || label.equals(subject.label(key)) ? value.strip() : label);
            if (names.size() > MAX_SET_UPS) {
                throw new BadInputException("one run can compare at most " + MAX_SET_UPS + " set-ups");
            }
        }
        return key;
    }

    static <T> T oneOf(T[] choices, String word) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new BadInputException("there is no '" + word + "'; choose from: "
                        + Arrays.stream(choices).map(String::valueOf).collect(Collectors.joining(", "))));
    }
}
