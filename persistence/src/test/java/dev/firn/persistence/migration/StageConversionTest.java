package dev.firn.persistence.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.FakeS3;
import dev.firn.persistence.store.S3Buckets;
import dev.firn.persistence.store.S3Store;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a bucket. The released data covers a folder. */
class StageConversionTest {
    private static final Instant MODIFIED = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant LOADED = MODIFIED.plusSeconds(60);

    @Test
    void aLoadedObjectStaysLoadedThoughItsCopyHasAnotherTag(@TempDir Path folder) throws IOException {
        try (FakeS3 server = new FakeS3();
                S3Buckets buckets = new S3Buckets(server.endpoint(), "local", "key", "secret")) {
            Path root = folder.resolve("mirror");
            S3Store store = new S3Store(buckets, S3Url.parse("s3://lake/store/"), root, 1 << 20);
            Path home = root.resolve("stages/own");
            Path content = Files.writeString(folder.resolve("content"), "1");
            buckets.put(store.url(home.resolve("in")), content);
            buckets.put(store.url(home.resolve("in/replaced.csv")), content);
            String load = "{\"size\":1,\"modified\":%d,\"checksum\":7,\"loadedAt\":" + Micros.of(LOADED) + "}";
            String loads = "{\"format\":1,\"firstLoad\":%d,\"files\":{\"own/in\":%s,\"own/in/replaced.csv\":%s}}"
                    .formatted(Micros.of(LOADED), load.formatted(Micros.of(MODIFIED)), load.formatted(1));
            store.write(root.resolve("tables/t/loaded/1-a.json"), loads.getBytes(UTF_8));

            new StageConversion(store, root).run();
            byte[] offset = new LoadConversion(store, root, new StageConversion(store, root).run())
                    .run("t", "1-a.json", Micros.of(LOADED));

            List<StagedFile> files = StageLocation.internal(
                            store, home, "", buckets, store.url(home), new Downloads(folder))
                    .list(null);
            assertThat(store.walk(home)).as("two files and their witnesses").hasSize(4);
            assertThat(Lists.map(files, StagedFile::name)).containsExactly("in", "in/replaced.csv");
            assertThat(files).allSatisfy(file -> {
                assertThat(file.path()).hasContent("1");
                assertThat(file.modified()).isEqualTo(MODIFIED);
            });
            LoadMemory memory = new LoadMemory(store, root.resolve("tables/t"), offset, Micros.of(LOADED), LOADED);
            assertThat(Lists.map(files, memory.standings(files)))
                    .containsExactly(LoadMemory.Standing.LOADED, LoadMemory.Standing.NEW);
        }
    }
}
