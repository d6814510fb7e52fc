package io.jenkins.plugins.flavorfit.clouds.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.control.SavedState;
import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Overheads;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.learn.Experience;
import io.jenkins.plugins.flavorfit.engine.learn.Measurements;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class StateFolderTest {
    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private StateFolder store() {
        return new StateFolder(file().getParent());
    }

    private Path file() {
        return folder.getRoot().toPath().resolve("cloud/state.json");
    }

    @Test
    public void whatIsSavedComesBackWhole() throws IOException {
        Flavor flavor = Flavor.of("m1.xlarge", 4, Size.mib(15360)).withPrice(0.35);
        Offer offer = Catalog.of(Template.of("linux"), List.of(flavor), Overheads.DEFAULT)
                .offers()
                .get(0);
        Experience experience = new Experience(1000);
        experience.booted("linux", 4200);
        SavedState state = new SavedState(
                SavedState.VERSION,
                List.of(new SavedState.SavedMachine(
                        "a-1", "17", null, offer, offer.usable(), "folder x", 5, Durations.NEVER, 2, true, false)),
                List.of(new Measurements.Reading("debian", "m1.xlarge", Measurements.Amount.MEMORY, 100, 90, 7)),
                experience.save());

        experience.runtimes().ran(Job.of("team/job » test", Demand.DEFAULT), 1234);
        assertThat(store().state().load()).isEmpty();

        store().save(() -> state);
        store().saveRuntimes(experience.runtimes()::save);

        assertThat(store().state().load()).contains(state);
        assertThat(store().runtimes().load()).contains(experience.runtimes().save());
    }

    @Test
    public void aDamagedOrLaterFileIsRefusedAndKept() throws IOException {
        Files.createDirectories(file().getParent());
        VersionedFile<SavedState> store = store().state();
        Files.writeString(file(), "{\"version\": 99}");
        assertThatThrownBy(store::load).isInstanceOf(BadInputException.class).hasMessageContaining("version 99");
        Files.writeString(file(), "{\"version\": 1, \"machi");
        assertThatThrownBy(store::load).isInstanceOf(BadInputException.class).hasMessageContaining("damaged");
        List<String> warnings = new ArrayList<>();
        assertThat(store.loadOrSetAside(warnings::add)).isEmpty();
        assertThat(Path.of(warnings.get(0).replaceFirst("(?s).* kept as ", ""))).hasContent("{\"version\": 1, \"machi");
        assertThat(store.load()).isEmpty();
    }
}
