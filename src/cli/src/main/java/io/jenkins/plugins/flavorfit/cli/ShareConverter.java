package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.quantity.Share;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import picocli.CommandLine;

/** Reads {@code 5%} or {@code 0.05}. */
final class ShareConverter implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
        try {
            return Share.parse(text);
        } catch (BadInputException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    static String format(double share) {
        return Words.price(100 * share) + "%";
    }
}
