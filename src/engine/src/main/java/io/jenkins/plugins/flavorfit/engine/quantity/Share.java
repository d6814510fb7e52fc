package io.jenkins.plugins.flavorfit.engine.quantity;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parts of a whole, as people write them. */
public final class Share {
    private static final Pattern SHARE = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*(%?)");

    private Share() {}

    /** Reads {@code 5%} or {@code 0.05}. */
    public static double parse(String text) {
        Matcher share = SHARE.matcher(text.strip());
        if (share.matches()) {
            double number = Double.parseDouble(share.group(1));
            boolean percent = !share.group(2).isEmpty();
            // A bare 70 is far more likely a forgotten sign than 7,000%.
            if (percent || number <= 1) {
                return percent ? number / 100 : number;
            }
        }
        throw new BadInputException("'" + text + "' is not a share; write it like 5% or 0.05");
    }
}
