package io.jenkins.plugins.flavorfit.clouds.state;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.control.SavedState;
import io.jenkins.plugins.flavorfit.engine.control.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** A controller's state as one JSON file. */
public final class StateFile implements Store {
    private static final ObjectMapper JSON = new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    private final Path file;

    public StateFile(Path file) {
        this.file = file;
    }

    @Override
    public void save(Supplier<SavedState> state) throws IOException {
        DurableFiles.write(file, JSON.writeValueAsBytes(state.get()));
    }

    /**
     * Reads it, if there is one.
     *
     * @throws BadInputException if it is damaged or from a later release
     */
    public Optional<SavedState> load() throws IOException {
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        try {
            JsonNode tree = JSON.readTree(file.toFile());
            int version = tree.path("version").asInt();
            if (version != SavedState.VERSION) {
                throw new BadInputException(file + " has format version " + version
                        + ", and this release reads version " + SavedState.VERSION);
            }
            return Optional.of(JSON.treeToValue(tree, SavedState.class));
        } catch (JsonProcessingException e) {
            throw new BadInputException(file + " is damaged: " + e.getOriginalMessage(), e);
        }
    }

    /** Moves an unreadable file out of the way, so that saving does not destroy it. Returns where it went. */
    public Path setAside() throws IOException {
        return Files.move(file, file.resolveSibling(file.getFileName() + ".unread-" + System.currentTimeMillis()));
    }
}
