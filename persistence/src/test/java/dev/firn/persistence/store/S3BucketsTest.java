package dev.firn.persistence.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Firn assumes of the SDK, against a server on loopback that has small limits and can fail. */
class S3BucketsTest {
    private static final S3Url OBJECT = S3Url.parse("s3://lake/object");

    private final byte[] content = new byte[2 * FakeS3.MOST_BYTES + 17];
    private FakeS3 server;
    private S3Buckets buckets;
    private Path file;
    private Path download;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        new Random(1).nextBytes(content);
        file = Files.write(folder.resolve("file"), content);
        download = folder.resolve("download");
        server = new FakeS3();
        buckets = new S3Buckets(server.endpoint(), "local", "key", "secret", FakeS3.MOST_BYTES);
    }

    @AfterEach
    void stop() {
        buckets.close();
        server.close();
    }

    @Test
    void whatIsTooLargeForOneRequestIsWrittenAndCopiedInParts() throws IOException {
        server.refusals.set(1);
        buckets.put(OBJECT, file);
        buckets.copy(OBJECT, OBJECT.plus("-copy"));

        assertThat(server.objects.get("object")).isEqualTo(content);
        assertThat(server.objects.get("object-copy")).isEqualTo(content);
        assertThat(server.uploads).isEmpty();
        assertThatThrownBy(() -> buckets.copy(OBJECT.plus("-missing"), OBJECT)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void anUploadThatFailsLeavesNoParts() {
        server.refusals.set(Integer.MAX_VALUE);
        assertThatThrownBy(() -> buckets.put(OBJECT, file)).hasMessageContaining("s3://lake/object");
        assertThat(server.objects).isEmpty();
        assertThat(server.uploads).isEmpty();
    }

    @Test
    void aDownloadThatBreaksOffIsRepeatedAndNeverTakenForTheObject() throws IOException {
        server.objects.put("object", content);
        server.breaks.set(1);
        assertThat(buckets.get(OBJECT, download)).isTrue();
        assertThat(download).hasBinaryContent(content);

        Files.delete(download);
        server.breaks.set(Integer.MAX_VALUE);
        assertThatThrownBy(() -> buckets.get(OBJECT, download)).isInstanceOf(IOException.class);
        assertThat(buckets.get(OBJECT.plus("-missing"), download)).isFalse();
        assertThat(download).doesNotExist();
    }

    @Test
    void aListingHasEveryPage() throws IOException {
        List<String> keys = List.of("a", "b", "c", "d", "e");
        keys.forEach(key -> server.objects.put(key, content));
        assertThat(buckets.list(S3Url.parse("s3://lake")))
                .extracting(entry -> entry.url().key())
                .isEqualTo(keys);
    }
}
