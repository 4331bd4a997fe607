package dev.firn.persistence.load.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.load.copy.LoadMemory.Standing;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.FolderStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadMemoryTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    @TempDir
    Path folder;

    private StagedFile file(String content, Instant modified) throws IOException {
        Path path = Files.writeString(folder.resolve("a.csv"), content);
        return StagedFile.local(Files.setLastModifiedTime(path, FileTime.from(modified)));
    }

    private LoadMemory memory(String name, int day) {
        return LoadMemory.read(
                        new FolderStore(), folder, name, LoadMemory.UNCOMMITTED, START.plus(Duration.ofDays(day)))
                .orElseThrow();
    }

    @Test
    void goesByContentForSixtyFourDays() throws IOException {
        StagedFile first = file("1", START);
        String name = memory("", 0).plus(Map.of(first, first.checksum()));
        assertThat(memory(name, 64).standing(first)).isEqualTo(Standing.LOADED);
        assertThat(memory(name, 65).standing(first)).isEqualTo(Standing.UNCERTAIN);
        assertThat(memory("", 65).standing(first)).isEqualTo(Standing.NEW);
        assertThat(memory(name, 1).standing(file("1", START.plusSeconds(60)))).isEqualTo(Standing.LOADED);
        assertThat(memory(name, 1).standing(file("2", START))).isEqualTo(Standing.NEW);
    }

    @Test
    void aStoredStateTellsAChangedFileOfTheSameSizeAndTime() throws IOException {
        Instant longBefore = Instant.parse("2024-12-01T00:00:00Z");
        Files.writeString(Files.createDirectory(folder.resolve("loaded")).resolve("1-a.json"), """
                {"format":1,"previous":"","firstLoad":1735689600000000,"files":{"%s":
                {"size":1,"modified":1733011200000000,"checksum":-8945011188174579229,"loadedAt":1735689600000000}}}
                """.formatted(
                        folder.resolve("a.csv")));

        assertThat(memory("1-a.json", 1).standing(file("1", longBefore))).isEqualTo(Standing.LOADED);
        assertThat(memory("1-a.json", 1).standing(file("2", longBefore))).isEqualTo(Standing.NEW);
    }

    @Test
    void aLaterFormatIsRefusedAsSuch() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("loaded")).resolve("1-a.json"), "{\"format\": 3, \"more\": 1}");

        assertThatThrownBy(() -> memory("1-a.json", 0)).hasMessageContaining("later release");
    }

    @Test
    void keepsOnlyTheCommittedState() throws IOException {
        StagedFile file = file("1", START);
        String first = memory("", 0).plus(Map.of(file, 1L));
        String second = memory(first, 1).plus(Map.of(file, 2L));
        memory(second, 2).tidy();
        assertThat(LoadMemory.read(new FolderStore(), folder, first, 1, START)).isEmpty();
        assertThat(LoadMemory.read(new FolderStore(), folder, second, 1, START)).isPresent();
    }
}
