package io.jenkins.plugins.flavorfit.replay.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/** What a file holds. This is the one place where format, separator and header are recognised. */
sealed interface Layout {
    /** The Standard Workload Format. */
    record Swf() implements Layout {
        private static final Pattern RECORD = Pattern.compile("\\s*+(?:-?[\\d.]++\\s++){17}-?[\\d.]++(?:\\s.*)?");
    }

    /**
     * Rows under a header.
     *
     * @param header canonical names
     */
    record Table(char separator, int linesAbove, List<String> header) implements Layout {
        private static final String SEPARATORS = ",;\t|";
        private static final int MAX_LINES_ABOVE = 200;

        CSVFormat format() {
            return formatOf(separator);
        }

        private static CSVFormat formatOf(char separator) {
            return CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(separator)
                    .setIgnoreSurroundingSpaces(true)
                    .get();
        }

        /** The cells of a line taken alone; none if it is not a whole row. */
        static List<String> cells(String line, char separator) {
            try (CSVParser parser = CSVParser.parse(line, formatOf(separator))) {
                return parser.stream().findFirst().map(row -> row.toList()).orElse(List.of());
            } catch (IOException | UncheckedIOException e) {
                return List.of();
            }
        }
    }

    static Layout recognise(TextFile file, Columns columns) {
        // A few records are tried, since a log's first may be damaged.
        boolean swf = file.head().stream()
                .filter(line -> !line.isBlank() && !line.stripLeading().startsWith(";"))
                .limit(10)
                .anyMatch(Swf.RECORD.asMatchPredicate());
        Table table = likeliestHeader(file.head(), columns);
        if (table != null && columns.missingFrom(table.header()).isEmpty()) {
            return table;
        }
        if (swf) {
            return new Swf();
        }
        if (table != null) {
            throw file.source()
                    .fault(
                            table.linesAbove() + 1L,
                            "the header lacks " + String.join(", ", columns.missingFrom(table.header())) + "; "
                                    + columns.expectation());
        }
        boolean empty = file.head().stream().allMatch(String::isBlank);
        throw file.source().fault(1, (empty ? "the file is empty; " : "no header was found; ") + columns.expectation());
    }

    /** The first line with all required columns or, failing that, the one with the most known columns. */
    private static @Nullable Table likeliestHeader(List<String> lines, Columns columns) {
        Table best = null;
        long mostKnown = 0;
        for (int above = 0; above < Math.min(lines.size(), Table.MAX_LINES_ABOVE); above++) {
            for (char separator : Table.SEPARATORS.toCharArray()) {
                List<String> header = Table.cells(lines.get(above), separator).stream()
                        .map(Columns::canonical)
                        .toList();
                if (columns.missingFrom(header).isEmpty()) {
                    return new Table(separator, above, header);
                }
                long known = header.stream().filter(columns::knows).count();
                if (known > mostKnown) {
                    best = new Table(separator, above, header);
                    mostKnown = known;
                }
            }
        }
        return best;
    }
}
