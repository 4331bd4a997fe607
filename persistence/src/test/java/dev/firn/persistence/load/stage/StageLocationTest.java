package dev.firn.persistence.load.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StageLocationTest {
    @TempDir
    Path folder;

    private StageLocation stage;

    @BeforeEach
    void fill() throws IOException {
        Files.writeString(folder.resolve("secret.csv"), "outside");
        stage = StageLocation.internal(folder.resolve("stage"), "s/");
        for (String name : List.of("a/one.csv", "a/two.json", "ab.csv", "b/[x]*.csv", "b/x1.csv")) {
            stage.under(name).write(out -> out.write('1'));
        }
    }

    private static List<String> names(StageLocation location, @Nullable String pattern) {
        return Lists.map(location.list(pattern), StagedFile::name);
    }

    @Test
    void aPathIsAPrefix() {
        assertThat(names(stage.under("a"), null)).containsExactly("a/one.csv", "a/two.json", "ab.csv");
        assertThat(names(stage.under("/a/"), null)).containsExactly("a/one.csv", "a/two.json");
        assertThat(names(stage.under("a/t"), null)).containsExactly("a/two.json");
    }

    @Test
    void aPatternMatchesWholeNames() {
        assertThat(names(stage.under("a"), ".*[.]csv")).containsExactly("a/one.csv", "ab.csv");
        assertThat(names(stage.under("a/"), "one")).isEmpty();
        assertThatThrownBy(() -> stage.list("*.csv")).hasMessageContaining("not a regular expression");
    }

    @Test
    void dotsAndWildcardsAreText() {
        assertThat(names(stage.under("b/[x]*"), null)).containsExactly("b/[x]*.csv");
        assertThat(names(stage.under("../"), null)).isEmpty();
        assertThat(names(stage.under("a/../../secret"), null)).isEmpty();
        assertThat(stage.under("../secret.csv").exact()).isEmpty();
        assertThatThrownBy(() -> stage.under("../new.csv").write(out -> {})).hasMessageContaining("cannot be the name");
    }

    @Test
    void linksDoNotLeadOut() throws IOException {
        Files.createSymbolicLink(folder.resolve("stage").resolve("up"), folder);
        assertThat(names(stage, null)).hasSize(5);
        assertThatThrownBy(() -> stage.under("up/secret.csv").exact()).hasMessageContaining("link out of the stage");
        assertThatThrownBy(() -> stage.under("up/deep/new.csv").write(out -> {}))
                .hasMessageContaining("link out of the stage");
        assertThat(folder.resolve("deep")).doesNotExist();
    }

    @Test
    void aFailedWriteLeavesTheOldFile() throws IOException {
        assertThatThrownBy(() -> stage.under("ab.csv").write(out -> {
                    out.write('2');
                    throw new IOException("disk full");
                }))
                .hasMessage("Cannot write 's/ab.csv': disk full.");
        assertThat(folder.resolve("stage").resolve("ab.csv")).hasContent("1");
        try (Stream<Path> entries = Files.list(folder.resolve("stage"))) {
            assertThat(entries).hasSize(3);
        }
    }

    @Test
    void aUrlNamesAFolderOrAPrefix() {
        assertThat(names(StageLocation.external("file://" + folder.resolve("stage") + "/a", root -> {}), null))
                .containsExactly("one.csv", "two.json");
        assertThat(names(StageLocation.external("file://" + folder.resolve("stage") + "/a/on", root -> {}), null))
                .containsExactly("one.csv");
        assertThatThrownBy(() -> StageLocation.external("gcs://bucket/", root -> {}))
                .hasMessageContaining("not supported");
    }
}
