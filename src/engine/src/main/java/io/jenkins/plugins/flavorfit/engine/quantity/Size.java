package io.jenkins.plugins.flavorfit.engine.quantity;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of memory or disk. */
public record Size(long bytes) implements Comparable<Size> {
    public static final Size ZERO = new Size(0);
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    /** Far above any machine, and low enough that sums cannot overflow. */
    public static final long MAX_BYTES = 1L << 50;

    private static final Pattern SYNTAX = Pattern.compile("(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})\\s*([a-z]*)");
    private static final Pattern UNIT = Pattern.compile("([kmgt])(b|i|ib|)");
    private static final String PREFIXES = "kmgt";

    public Size {
        if (bytes < 0) {
            throw new IllegalArgumentException("negative size: " + bytes);
        }
    }

    public static Size mib(long mib) {
        return new Size(Math.multiplyExact(mib, MIB));
    }

    public static Size gib(long gib) {
        return new Size(Math.multiplyExact(gib, GIB));
    }

    /** Reads {@code 14GB} (powers of 1000) or {@code 14GiB}, {@code 14Gi}, {@code 14G} (powers of 1024). */
    public static Size parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new BadInputException(
                    "'" + text + "' is not a size; write a number and a unit, such as 14GB or 512MiB");
        }
        String number = parts.group(1);
        if (parts.group(2).isEmpty()) {
            throw new BadInputException(
                    "'" + text + "' has no unit; write " + number + "GB, " + number + "GiB or " + number + "MiB");
        }
        BigDecimal bytes = new BigDecimal(number).multiply(unitBytes(parts.group(2), text));
        if (bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) > 0) {
            throw new BadInputException("'" + text + "' is too large; a size can be at most 1024TiB");
        }
        return new Size(bytes.setScale(0, RoundingMode.CEILING).longValueExact());
    }

    private static BigDecimal unitBytes(String unit, String text) {
        if (unit.equals("b")) {
            return BigDecimal.ONE;
        }
        Matcher parts = UNIT.matcher(unit);
        if (!parts.matches()) {
            throw new BadInputException("'" + text + "' has an unknown unit; use kB, MB, GB, TB, KiB, MiB, GiB or TiB");
        }
        return BigDecimal.valueOf(parts.group(2).equals("b") ? 1000 : 1024).pow(PREFIXES.indexOf(parts.group(1)) + 1);
    }

    /** Whole mebibytes, rounded down. */
    public long toMib() {
        return bytes / MIB;
    }

    /** Whole gibibytes, rounded up, as volumes are ordered. */
    public long toGibCeiling() {
        return (bytes + GIB - 1) / GIB;
    }

    @Override
    public int compareTo(Size other) {
        return Long.compare(bytes, other.bytes);
    }

    /** In the unit in which it was probably written, if one is exact; otherwise rounded, in powers of 1000. */
    @Override
    public String toString() {
        if (bytes == 0) {
            return "0 GB";
        }
        if (bytes >= 1_000_000_000 && bytes % 10_000_000 == 0 && bytes % GIB != 0) {
            return inDecimalUnits();
        }
        if (bytes % GIB == 0) {
            return bytes / GIB + " GiB";
        }
        return bytes % MIB == 0 ? bytes / MIB + " MiB" : inDecimalUnits();
    }

    private String inDecimalUnits() {
        String[] units = {"B", "kB", "MB", "GB"};
        int power = 0;
        while (power < units.length - 1 && bytes >= Math.pow(1000, power + 1)) {
            power++;
        }
        BigDecimal amount = BigDecimal.valueOf(bytes, 3 * power).setScale(2, RoundingMode.HALF_UP);
        return amount.stripTrailingZeros().toPlainString() + " " + units[power];
    }
}
