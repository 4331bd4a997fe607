package dev.firn.persistence.load.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
        stage = StageLocation.internal(new FolderStore(), folder.resolve("stage"), "s/");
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
        StageLocation external =
                StageLocation.external(folder.resolve("stage").toUri().toString(), root -> {});
        assertThatThrownBy(() -> external.under("up/secret.csv").exact()).hasMessageContaining("link out of the stage");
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
        assertThat(stage.under("ab.csv").exact().orElseThrow().path()).hasContent("1");
        assertThat(stored()).as("five files and their witnesses").hasSize(10);
    }

    private List<Path> stored() throws IOException {
        return new FolderStore().walk(folder.resolve("stage"));
    }

    @Test
    void aCrashBeforeTheOldContentIsDeletedNeverBringsItBack() throws IOException {
        StagedFile old = stage.under("ab.csv").exact().orElseThrow();
        Path oldPath = old.path();
        stage.under("ab.csv").write(out -> out.write('2'));
        assertThat(stored()).as("five files and their witnesses").hasSize(10);
        assertThat(old.unchanged()).isFalse();
        Files.writeString(oldPath, "1");

        assertThat(stage.under("ab").list(null)).singleElement().satisfies(file -> {
            assertThat(file.path()).hasContent("2");
            assertThat(file.md5()).isEqualTo("c81e728d9d4c2f636f067f89cc14862c");
            assertThat(file.unchanged()).isTrue();
            file.delete();
        });
        assertThat(stage.under("ab.csv").exact()).isEmpty();
        assertThat(folder.resolve("stage/ab.csv")).doesNotExist();
    }

    @Test
    void aListingAlwaysHasAFileThatIsBeingReplaced() {
        CompletableFuture<?> writer = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 200; i++) {
                stage.under("ab.csv").write(out -> out.write('2'));
            }
        });
        do {
            assertThat(names(stage.under("ab"), null)).containsExactly("ab.csv");
        } while (!writer.isDone());
        writer.join();
    }

    @Test
    void anyNameIsKeptAsItWasGiven() throws IOException {
        Path stored = stage.under("ab.csv").exact().orElseThrow().path().getFileName();
        List<String> given = List.of("c", "c/" + stored, "c/d.c00000000.csv", "c/" + "e".repeat(255));
        given.forEach(name -> stage.under(name).write(out -> out.write('3')));

        assertThat(names(stage.under("c"), null)).isEqualTo(given);
        assertThat(names(stage.under("c/"), null)).isEqualTo(given.subList(1, 4));
        stage.under("c").exact().orElseThrow().delete();
        assertThat(stage.under("c").list(null))
                .hasSize(3)
                .allSatisfy(file -> assertThat(file.path()).hasContent("3"));
    }

    @Test
    void aUrlNamesAFolderOrAPrefix() {
        StageLocation drops = StageLocation.external("file://" + folder.resolve("drops") + "/", root -> {});
        List.of("a/one.csv", "a/two.json", "ab.csv")
                .forEach(name -> drops.under(name).write(out -> out.write('1')));
        assertThat(folder.resolve("drops/ab.csv")).hasContent("1");
        assertThat(names(StageLocation.external("file://" + folder.resolve("drops") + "/a", root -> {}), null))
                .containsExactly("one.csv", "two.json");
        assertThat(names(StageLocation.external("file://" + folder.resolve("drops") + "/a/on", root -> {}), null))
                .containsExactly("one.csv");
        assertThatThrownBy(() -> StageLocation.external("gcs://bucket/", root -> {}))
                .hasMessageContaining("not supported");
    }
}
