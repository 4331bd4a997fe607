package dev.firn.persistence.load.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksumsTest {
    @TempDir
    Path folder;

    private Instant now = Instant.MAX;
    private int reads;
    private final Checksums checksums = new Checksums(() -> now, file -> {
        reads++;
        return Checksums.read(file);
    });

    private Path write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setLastModifiedTime(Files.writeString(file, content), FileTime.fromMillis(1000));
    }

    private static FileTime changed(Path file) throws IOException {
        return (FileTime) Files.getAttribute(file, "unix:ctime");
    }

    @Test
    void anUnchangedFileIsReadOnce() throws IOException {
        Path file = write("a", "1");
        assertThat(checksums.of(file)).isEqualTo(checksums.of(file));
        assertThat(reads).isOne();
    }

    @Test
    void aFileThatHasJustChangedIsReadEachTime() throws IOException {
        Path file = write("a", "1");
        now = changed(file).toInstant().plusSeconds(1);
        checksums.of(file);
        checksums.of(file);
        assertThat(reads).isEqualTo(2);
    }

    @Test
    void aRewriteIsSeenThoughItKeepsSizeAndTime() throws IOException {
        Path file = write("a", "1");
        long before = checksums.of(file);
        FileTime first = changed(file);
        await().until(() -> !changed(write("a", "2")).equals(first));
        assertThat(checksums.of(file)).isNotEqualTo(before);
    }

    @Test
    void aFolderThatIsSwappedInIsSeen() throws IOException {
        Path file = write("current/a", "1");
        write("next/a", "2");
        long before = checksums.of(file);
        Files.move(folder.resolve("current"), folder.resolve("previous"));
        Files.move(folder.resolve("next"), folder.resolve("current"));
        assertThat(checksums.of(file)).isNotEqualTo(before);
    }
}
