package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads {@code 5%} or {@code 0.05}. */
final class ShareConverter implements CommandLine.ITypeConverter<Double> {
    private static final Pattern SHARE = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*(%?)");

    @Override
    public Double convert(String text) {
        Matcher share = SHARE.matcher(text.strip());
        if (share.matches()) {
            double number = Double.parseDouble(share.group(1));
            boolean percent = !share.group(2).isEmpty();
            // A bare 70 is far more likely a forgotten sign than 7,000%.
            if (percent || number <= 1) {
                return percent ? number / 100 : number;
            }
        }
        throw new CommandLine.TypeConversionException("'" + text + "' is not a share; write it like 5% or 0.05");
    }

    static String format(double share) {
        return Words.price(100 * share) + "%";
    }
}
