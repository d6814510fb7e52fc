package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.rules.TemporaryFolder;

/** Calls the command in this JVM, with a folder for its files. */
final class Cli extends TemporaryFolder {
    static final Path ROOT = Path.of(System.getProperty("flavorfit.root"));

    record Answer(int status, String out, String err) {
        JsonNode json() throws IOException {
            return new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
        }
    }

    Answer call(Object... arguments) {
        return callWith(Map.of(), arguments);
    }

    Answer callWith(Map<String, String> environment, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        int status = Main.execute(environment, new PrintWriter(out), new PrintWriter(err), words);
        return new Answer(status, out.toString(), err.toString());
    }

    void refuses(String message, Object... arguments) {
        Answer answer = call(arguments);
        assertThat(answer.err()).contains(message).doesNotContain("Exception", "\tat ");
        assertThat(answer.out()).isEmpty();
        assertThat(answer.status()).isEqualTo(2);
    }

    Path path(String name) {
        return getRoot().toPath().resolve(name);
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(path(name), text);
    }

    Path out() {
        return path("out");
    }

    List<String> column(String file, String name) throws IOException {
        try (CSVParser rows = CSVParser.parse(
                Files.readString(out().resolve(file)),
                CSVFormat.RFC4180.builder().setHeader().get())) {
            return rows.stream().map(row -> row.get(name)).toList();
        }
    }
}
