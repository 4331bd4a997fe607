package dev.firn.runtime.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path folder;

    @Test
    void opensAgainOnceClosed() {
        Path nested = folder.resolve("a/b");
        try (DataFolder first = DataFolder.open(nested)) {
            assertThatThrownBy(() -> DataFolder.open(first.root())).hasMessageContaining("in use");
        }
        DataFolder.open(nested).close();
    }

    @Test
    void leavesAFolderOfOtherFilesAlone() throws IOException {
        Path letter = Files.writeString(folder.resolve("letter.txt"), "Dear all");

        assertThatThrownBy(() -> DataFolder.open(folder)).hasMessageContaining("not a Firn data folder");
        assertThatThrownBy(() -> DataFolder.open(letter)).hasMessageContaining("is a file");
        assertThat(folder.toFile().list()).containsExactly("letter.txt");
    }

    @Test
    void aFolderThatExistedBecomesPrivateToo() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxr-x"));
        DataFolder.open(folder).close();
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void refusesAnotherFormat() throws IOException {
        Files.writeString(folder.resolve("format"), "firn data format 3\n");
        assertThatThrownBy(() -> DataFolder.open(folder)).hasMessageContaining("format that this release cannot read");
    }
}
