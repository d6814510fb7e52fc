package io.jenkins.plugins.flavorfit.engine.quantity;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers in sentences. */
public final class Words {
    private Words() {}

    /** {@code 1 core}, {@code 4 cores}. */
    public static String count(long amount, String noun) {
        return amount + " " + noun + (amount == 1 ? "" : "s");
    }

    /** A price in the catalog's currency, to four significant digits. */
    public static String price(double amount) {
        return BigDecimal.valueOf(amount)
                .round(new MathContext(4))
                .stripTrailingZeros()
                .toPlainString();
    }
}
