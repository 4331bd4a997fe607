package dev.firn.persistence.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3StoreTest {
    private static final int FILE_BYTES = 10_000;

    @TempDir
    Path folder;

    private final Map<S3Url, byte[]> objects = new ConcurrentHashMap<>();
    private final AtomicInteger downloads = new AtomicInteger();

    private final Buckets buckets = new Buckets() {
        @Override
        public void put(S3Url url, Path file) throws IOException {
            objects.put(url, Files.readAllBytes(file));
        }

        @Override
        public boolean get(S3Url url, Path file) throws IOException {
            downloads.incrementAndGet();
            return objects.containsKey(url) && Files.exists(Files.write(file, objects.get(url)));
        }

        @Override
        public Optional<Entry> head(S3Url url) {
            return list(url).stream().filter(entry -> entry.url().equals(url)).findAny();
        }

        @Override
        public List<Entry> list(S3Url prefix) {
            return objects.keySet().stream()
                    .filter(url -> url.startsWith(prefix))
                    .map(url -> new Entry(url, objects.get(url).length, Instant.EPOCH, "tag"))
                    .toList();
        }

        @Override
        public void copy(S3Url from, S3Url to) {
            objects.put(to, objects.get(from));
        }

        @Override
        public void delete(S3Url url) {
            objects.remove(url);
        }

        @Override
        public void close() {}
    };

    private Store node(String name) throws IOException {
        return new S3Store(buckets, S3Url.parse("s3://lake/firn"), folder.resolve(name), 3 * FILE_BYTES);
    }

    private List<Path> files(String node, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> folder.resolve(node + "/t/" + i))
                .toList();
    }

    @Test
    void theCacheKeepsToItsSizeExceptForFilesInUse() throws IOException {
        Store writer = node("a");
        for (Path file : files("a", 8)) {
            writer.write(file, new byte[FILE_BYTES]);
        }
        assertThat(files("a", 8).stream().filter(Files::exists))
                .containsExactlyElementsOf(files("a", 8).subList(5, 8));

        Store reader = node("b");
        Runnable first = reader.borrow(files("b", 8));
        Runnable second = reader.borrow(files("b", 4));
        assertThat(files("b", 8)).allMatch(Files::exists);
        first.run();
        assertThat(files("b", 8).stream().filter(Files::exists)).containsExactlyElementsOf(files("b", 4));
        second.run();
        assertThat(files("b", 8).stream().filter(Files::exists)).hasSize(3);
        assertThat(downloads).hasValue(8);
    }

    @Test
    void aSharedFileIsNotDownloadedAndOutlivesItsFirstName() throws IOException {
        Store store = node("a");
        store.write(folder.resolve("a/t/one"), new byte[] {7});

        store.share(folder.resolve("a/t/one"), folder.resolve("a/clone/one"));
        store.drop(folder.resolve("a/t"));

        assertThat(downloads).hasValue(0);
        assertThat(store.read(folder.resolve("a/clone/one")).orElseThrow()).containsExactly(7);
    }

    @Test
    void droppingAFolderSparesOneWhoseNameStartsTheSame() throws IOException {
        Store store = node("a");
        store.write(folder.resolve("a/t/stage/one"), new byte[1]);
        store.write(folder.resolve("a/t2/two"), new byte[1]);
        assertThat(node("b").list(folder.resolve("b"))).containsExactly("t", "t2");

        store.drop(folder.resolve("a/t"));

        assertThat(objects.keySet()).containsExactly(S3Url.parse("s3://lake/firn/t2/two"));
        assertThat(store.read(folder.resolve("a/t/stage/one"))).isEmpty();
    }

    @Test
    void aStageInABucketStaysBeneathItsKeyAndDownloadsOnlyWhatIsRead() {
        objects.put(S3Url.parse("s3://lake/secret"), new byte[1]);
        Path copy;
        try (Downloads copies = new Downloads(folder)) {
            StageLocation stage = StageLocation.external(buckets, S3Url.parse("s3://lake/in/"), copies);
            stage.under("day/a.csv").write(out -> out.write('1'));

            assertThat(stage.list(null)).extracting(StagedFile::shown).containsExactly("s3://lake/in/day/a.csv");
            assertThat(stage.under("../secret").exact()).isEmpty();
            assertThatThrownBy(() -> stage.under("../x").write(out -> {})).hasMessageContaining("cannot be the name");
            assertThat(downloads).hasValue(0);
            copy = stage.list(null).get(0).path();
            assertThat(copy).hasContent("1");
        }
        assertThat(copy).doesNotExist();
    }
}
