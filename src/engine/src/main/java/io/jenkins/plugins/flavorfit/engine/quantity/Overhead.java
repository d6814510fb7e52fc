package io.jenkins.plugins.flavorfit.engine.quantity;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the operating system takes from a nominal size: a share of it, and a fixed amount. */
public record Overhead(Size fixed, double share) {
    public static final Overhead NONE = new Overhead(Size.ZERO, 0);
    public static final Overhead DEFAULT_MEMORY = new Overhead(Size.mib(512), 0.03);
    public static final Overhead DEFAULT_DISK = new Overhead(Size.gib(4), 0);

    private static final Pattern PERCENT = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)\\s*%");

    /** Reads {@code 512MiB}, {@code 3%} or {@code 512MiB+3%}. */
    public static Overhead parse(String text) {
        long fixedBytes = 0;
        double percent = 0;
        String[] parts = text.split("\\+", -1);
        if (parts.length > 2) {
            throw new BadInputException("'" + text + "' is not an overhead; write 512MiB, 3% or 512MiB+3%");
        }
        for (String part : parts) {
            Matcher share = PERCENT.matcher(part.strip());
            if (share.matches()) {
                percent += Double.parseDouble(share.group(1));
            } else {
                fixedBytes += Size.parse(part).bytes();
            }
        }
        if (percent >= 100) {
            throw new BadInputException("'" + text + "' would leave nothing; the share must be below 100%");
        }
        return new Overhead(new Size(fixedBytes), percent / 100);
    }

    public Size usable(Size nominal) {
        return new Size(Math.max(0, nominal.bytes() - Math.round(nominal.bytes() * share) - fixed.bytes()));
    }

    @Override
    public String toString() {
        String percent = BigDecimal.valueOf(share)
                .movePointRight(2)
                .round(MathContext.DECIMAL32)
                .stripTrailingZeros()
                .toPlainString();
        return share == 0 ? fixed.toString() : fixed + " + " + percent + "%";
    }
}
