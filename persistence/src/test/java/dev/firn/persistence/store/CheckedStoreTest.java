package dev.firn.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckedStoreTest {
    private static final byte[] CONTENT = "the rows of a table".getBytes(UTF_8);
    private static final byte[] CHANGED = "the rows of a fable".getBytes(UTF_8);
    private static final String NAME = "tables/t1/" + FileChecksum.named("a.parquet", CONTENT);

    @TempDir
    Path root;

    private CheckedStore checked(Store store) {
        return new CheckedStore(store, root, Damage::error);
    }

    private Path written() throws IOException {
        new FolderStore().write(root.resolve(NAME), CONTENT);
        return root.resolve(NAME);
    }

    private static void assertDamaged(ThrowingCallable use, String state) {
        assertThatThrownBy(use).isInstanceOfSatisfying(SqlException.class, error -> {
            assertThat(error.code()).isEqualTo(ErrorCode.DAMAGED);
            assertThat(error).hasMessageContaining(NAME + " " + state);
            assertThat(Damage.behind(error).map(Damage::table)).contains("t1");
        });
    }

    @Test
    void manyFirstUsesShareOneCheckAndAFileJustWrittenNeedsNone() throws IOException {
        Path file = written();
        CheckedStore reader = checked(new FolderStore());
        IntStream.range(0, 32)
                .parallel()
                .forEach(i -> Io.run(() -> reader.borrow(List.of(file)).run(), UncheckedIOException::new));
        assertThat(reader.filesChecked()).isEqualTo(1);

        CheckedStore writer = checked(new FolderStore());
        writer.write(file, CONTENT);
        writer.borrow(List.of(file)).run();
        assertThat(writer.filesChecked()).isZero();
    }

    @Test
    void aFileThatChangesAfterItsCheckIsCheckedAgain() throws IOException {
        Path file = written();
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        Store store = checked(new FolderStore());
        store.borrow(List.of(file)).run();
        Files.write(file, CHANGED);
        assertDamaged(() -> store.borrow(List.of(file)), Damage.CHANGED);
        assertDamaged(() -> store.read(file), Damage.CHANGED);

        Files.delete(file);
        assertDamaged(() -> store.borrow(List.of(file)), Damage.LOST);
        assertDamaged(() -> store.require(file), Damage.LOST);
        assertThat(store.read(file)).isEmpty();
    }

    @Test
    void aChangeThatLeavesNoTraceIsFoundOnceTheFileIsDistrusted() throws IOException {
        Path file = written();
        Store store = checked(new FolderStore());
        store.borrow(List.of(file)).run();
        FileTime modified = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.write(file, CHANGED), modified);
        store.distrust(List.of(file));
        assertDamaged(() -> store.borrow(List.of(file)), Damage.CHANGED);
    }

    @Test
    void aCancelledCheckSaysNothingOfTheFile() throws IOException {
        List<Path> files = List.of(written());
        CheckedStore store = checked(new FolderStore());
        assertThatThrownBy(() -> new CancelScope(() -> true)
                        .run(() -> Io.get(() -> store.borrow(files), UncheckedIOException::new)))
                .hasMessageContaining("cancelled");
        store.borrow(files).run();
        assertThat(store.filesChecked()).isEqualTo(1);
    }

    @Test
    void aBadCopyOfAnObjectIsFetchedAgainAndABadObjectIsDamage() throws IOException {
        try (FakeS3 s3 = new FakeS3();
                Buckets buckets = new S3Buckets(s3.endpoint(), "us-east-1", "key", "secret")) {
            Store store = checked(new S3Store(buckets, S3Url.parse("s3://lake/"), root, 1 << 20));
            Path file = root.resolve(NAME);
            store.write(file, CONTENT);
            Files.write(file, new byte[1]);
            store.borrow(List.of(file)).run();
            assertThat(file).hasBinaryContent(CONTENT);
            Files.write(file, CHANGED);
            assertThat(store.require(file)).isEqualTo(CONTENT);

            s3.objects.put(NAME, CHANGED);
            try (InputStream original = store.openOriginal(file)) {
                assertThat(original).hasBinaryContent(CHANGED);
            }
            Files.delete(file);
            assertDamaged(() -> store.borrow(List.of(file)), Damage.CHANGED);
        }
    }
}
