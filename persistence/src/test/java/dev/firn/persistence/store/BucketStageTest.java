package dev.firn.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.persistence.load.read.FieldSelection;
import dev.firn.persistence.load.read.ReadPass;
import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A stage over a bucket, against a server on loopback. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BucketStageTest {
    private Path folder;
    private FakeS3 server;
    private S3Buckets buckets;
    private Executor executor;
    private StageLocation stage;

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        server = new FakeS3();
        buckets = new S3Buckets(server.endpoint(), "local", "key", "secret", FakeS3.MOST_BYTES);
        executor = new Executor(new ExecutorSettings(folder.resolve("store"), folder.resolve("scratch"), 1 << 30, 2));
        stage = StageLocation.external(buckets, S3Url.parse("s3://lake/drops/"), new Downloads(folder));
    }

    @AfterAll
    void stop() {
        executor.close();
        buckets.close();
        server.close();
    }

    private StagedFile put(String name, Compression compression, String content) {
        return stage.under(name + compression.extension()).write(out -> {
            try (OutputStream packed = compression.pack(out)) {
                packed.write(content.getBytes(UTF_8));
            }
        });
    }

    private String read(StagedFile file, String type, FieldSelection shape) {
        FileFormat format = FileFormat.of(Map.of("TYPE", List.of(type)));
        return executor.run(
                Executor.Size.SMALL,
                new Cancellation(),
                workspace -> new ReadPass(workspace, format, Settings.DEFAULT, shape, List.of(file), false, fault -> {
                            throw fault.failure(file, "");
                        })
                        .records().stream()
                                .flatMap(records ->
                                        workspace.rows(Plans.select(records.plan(), records.fields())).stream())
                                .toList()
                                .toString());
    }

    @ParameterizedTest
    @EnumSource
    void everyCompressionIsRecognized(Compression compression) {
        StagedFile csv = put("a.csv", compression, "1,é\n");
        StagedFile json = put("a.json", compression, "{\"a\":\"é\"}\n");
        FieldSelection byName = new FieldSelection.ByName(List.of(Field.of(1, "A", SqlType.TEXT)), false);

        assertThat(read(csv, "CSV", new FieldSelection.ByPlace(2, true))).isEqualTo("[[1, é]]");
        assertThat(read(json, "JSON", new FieldSelection.ByPlace(1, true))).isEqualTo("[[{\"a\":\"é\"}]]");
        assertThat(read(json, "JSON", byName)).isEqualTo("[[é]]");
    }

    @Test
    void anInternalStageReplacesAndChecksItsObjects() throws IOException {
        S3Store store = new S3Store(buckets, S3Url.parse("s3://lake/store/"), folder.resolve("mirror"), 1 << 20);
        Path home = folder.resolve("mirror/stages/own");
        Supplier<StageLocation> statement =
                () -> StageLocation.internal(store, home, "", buckets, store.url(home), new Downloads(folder));
        StageLocation own = statement.get();
        own.under("in/a.csv").write(out -> out.write('1'));
        own.under("in/a.csv").write(out -> out.write('2'));
        assertThat(own.under("in/a").list(null)).singleElement().satisfies(file -> {
            assertThat(file.name()).isEqualTo("in/a.csv");
            assertThat(file.path()).hasContent("2");
        });

        assertThat(store.walk(home)).as("the file and its witness").hasSize(2);
        buckets.put(store.url(store.walk(home).get(0)), Files.writeString(folder.resolve("other"), "3"));
        StagedFile changed = statement.get().under("in/a.csv").exact().orElseThrow();
        assertThatThrownBy(changed::path).hasMessageContaining(Damage.CHANGED);
        changed.delete();
        assertThat(store.walk(home)).isEmpty();
    }

    @Test
    void anObjectThatChangesWithinOneSecondIsNew() {
        Instant later = Instant.parse("2026-01-02T00:00:00Z");
        StagedFile first = put("b.csv", Compression.NONE, "1\n");
        byte[] offset =
                new LoadMemory(new FolderStore(), folder, new byte[0], 0, later).plus(Map.of(first, first.checksum()));
        Function<StagedFile, LoadMemory.Standing> standings =
                new LoadMemory(new FolderStore(), folder, offset, 1, later).standings(List.of(first));

        assertThat(standings.apply(put("b.csv", Compression.NONE, "1\n"))).isEqualTo(LoadMemory.Standing.LOADED);
        StagedFile second = put("b.csv", Compression.NONE, "2\n");
        assertThat(second.modified()).isEqualTo(first.modified());
        assertThat(standings.apply(second)).isEqualTo(LoadMemory.Standing.NEW);
    }
}
