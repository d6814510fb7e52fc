package io.jenkins.plugins.flavorfit.plugin.label;

import io.jenkins.plugins.flavorfit.FlavorfitConfiguration;
import io.jenkins.plugins.flavorfit.NamedSize;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Requirement;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The requirements written in one place.
 *
 * @param source that place, as a build's log names it
 * @param auto the figures that are to come from the build's history
 */
@Restricted(NoExternalUse.class)
public record Statement(String source, Requirements figures, Set<Requirement> auto) {
    private static final Pattern AUTO = Pattern.compile("(?i)(cores|mem|memory)=auto");

    public static Statement of(String source, List<String> terms) {
        Set<Requirement> auto = EnumSet.noneOf(Requirement.class);
        List<String> fixed = new ArrayList<>();
        for (String term : terms) {
            Matcher matcher = AUTO.matcher(term);
            if (!matcher.matches()) {
                fixed.add(term);
            } else if (!auto.add(Requirement.meantBy(matcher.group(1)).orElseThrow())) {
                throw new BadInputException(matcher.group(1) + " is stated twice; keep one");
            }
        }
        Requirements figures = Requirements.of(fixed);
        for (Requirement requirement : auto) {
            if (figures.states(requirement)) {
                throw new BadInputException(requirement.key() + " is stated twice; keep one");
            }
        }
        return new Statement(source, figures, auto);
    }

    /** Those of these names that are still sizes. */
    public static List<Statement> ofSizes(List<String> names, String suffix) {
        return names.stream()
                .map(FlavorfitConfiguration.get()::size)
                .filter(Objects::nonNull)
                .map(size -> of("size " + size.getName() + suffix, Requirements.terms(size.getDemand())))
                .toList();
    }

    /** Reads text such as {@code large mem=40GB} as two ranks: its own figures, then its sizes. */
    public static List<List<Statement>> withSizes(String source, String text) {
        FlavorfitConfiguration configuration = FlavorfitConfiguration.get();
        List<String> sizes = new ArrayList<>();
        List<String> terms = new ArrayList<>();
        Requirements.terms(text).forEach(term -> (configuration.size(term) == null ? terms : sizes).add(term));
        try {
            return List.of(List.of(of(source, terms)), ofSizes(sizes, " of " + source));
        } catch (BadInputException e) {
            String known =
                    configuration.getSizes().stream().map(NamedSize::getName).collect(Collectors.joining(", "));
            throw new BadInputException(
                    (source.isEmpty() ? "" : "the resource requirements of " + source + " cannot be used: ")
                            + e.getMessage()
                            + (known.isEmpty() ? "" : ". The named sizes are: " + known),
                    e);
        }
    }
}
