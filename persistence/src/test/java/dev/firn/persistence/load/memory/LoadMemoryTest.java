package dev.firn.persistence.load.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.firn.persistence.load.memory.LoadMemory.Standing;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.CheckedStore;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.ForwardingStore;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadMemoryTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
    private static final Duration RETENTION = Duration.ofDays(1);

    @TempDir
    Path folder;

    private Store store;
    private long bytesWritten;
    private Instant now = START;
    private int tables;

    @BeforeEach
    void countInsteadOfSyncing() {
        Store counting = new ForwardingStore() {
            @Override
            public Store store() {
                return new FolderStore();
            }

            @Override
            public void keep(Path written) throws IOException {
                bytesWritten += Files.isDirectory(written) ? 0 : Files.size(written);
            }
        };
        store = new CheckedStore(counting, folder, Damage::error);
    }

    /** A table's offset, and what statements do to it. Each commit takes a second. */
    private final class Table {
        final Path home = folder.resolve("tables/t" + ++tables);
        byte[] offset = {};
        long stamp;

        LoadMemory memory() {
            return new LoadMemory(store, home, offset, stamp, now);
        }

        /** One transaction. */
        void commit(List<Function<LoadMemory, byte[]>> statements) {
            LoadMemory memory = memory();
            memory.tidy();
            for (Function<LoadMemory, byte[]> statement : statements) {
                memory = new LoadMemory(store, home, statement.apply(memory), LoadMemory.UNCOMMITTED, now);
            }
            now = now.plusSeconds(1);
            offset = memory.offset();
            stamp = Micros.of(now);
        }

        void load(StagedFile file) {
            commit(List.of(loading(file)));
        }

        void truncate() {
            commit(List.of(memory -> memory.cleared(RETENTION)));
        }

        Standing standing(StagedFile file) {
            return memory().standings(List.of(file)).apply(file);
        }

        Table cloneAt(long instant) {
            Table clone = new Table();
            clone.offset = memory().shareWith(clone.home, instant, () -> false).orElseThrow();
            return clone;
        }

        List<Path> stored() throws IOException {
            return store.walk(home);
        }
    }

    private static Function<LoadMemory, byte[]> loading(StagedFile file) {
        return memory -> memory.plus(Map.of(file, file.checksum()));
    }

    private StagedFile file(String content, Instant modified) throws IOException {
        Path path = Files.writeString(folder.resolve("content-" + content), content);
        return named("a.csv", StagedFile.local(Files.setLastModifiedTime(path, FileTime.from(modified))));
    }

    private static StagedFile named(String name, StagedFile content) {
        return new StagedFile(name, name, name, content.bytes());
    }

    @Test
    void goesByContentForSixtyFourDays() throws IOException {
        Table table = new Table();
        StagedFile first = file("1", START);
        table.load(first);
        assertThat(table.standing(file("2", START))).isEqualTo(Standing.NEW);
        assertThat(table.standing(file("1", START.plusSeconds(60)))).isEqualTo(Standing.LOADED);

        now = START.plus(Duration.ofDays(64));
        assertThat(table.standing(first)).isEqualTo(Standing.LOADED);
        now = START.plus(Duration.ofDays(65));
        assertThat(table.standing(first)).isEqualTo(Standing.UNCERTAIN);
        assertThat(new Table().standing(first)).isEqualTo(Standing.NEW);
    }

    @Test
    void aLaterFormatIsRefusedAsSuch() throws IOException {
        Table table = new Table();
        table.offset = new CBORMapper().writeValueAsBytes(Map.of("format", 4, "more", 1));
        assertThatThrownBy(table::memory).hasMessageContaining("later release");
    }

    @Test
    void aLoadCostsAboutAsMuchAfterAMillionOthers() throws IOException {
        StagedFile content = file("1", START);
        Table table = new Table();
        long expires = Micros.of(START.plus(LoadMemory.SPAN));
        table.commit(List.of(memory -> memory.plus(IntStream.range(0, 1_000_000)
                .mapToObj(i -> new LoadEntry(new LoadEntry.Key(i * 0x9E3779B97F4A7C15L, i), 1, 1, 1, expires))
                .toList())));
        bytesWritten = 0;
        LoadSegmentFile.BYTES_READ.reset();

        int loads = Integer.getInteger("firn.loads", 2000);
        for (int i = 0; i < loads; i++) {
            StagedFile file = named("file-" + i, content);
            assertThat(table.standing(file)).isEqualTo(Standing.NEW);
            table.load(file);
            assertThat(table.offset.length).isLessThan(2048);
        }

        System.out.printf(
                "Each load wrote %d bytes and read %d; %d files remain%n",
                bytesWritten / loads,
                LoadSegmentFile.BYTES_READ.sum() / loads,
                table.stored().size());
        assertThat(bytesWritten / loads).isLessThan(20 * LoadEntry.BYTES);
        assertThat(LoadSegmentFile.BYTES_READ.sum() / loads).isLessThan(64 * 1024);
        assertThat(table.stored()).hasSizeLessThan(25);
        List<StagedFile> all = IntStream.range(0, loads)
                .mapToObj(i -> named("file-" + i, content))
                .toList();
        assertThat(Lists.map(all, table.memory().standings(all))).containsOnly(Standing.LOADED);
    }

    @Test
    void yearsOfLoadsAndTruncatesTakeTheRoomOfMonths() throws IOException {
        StagedFile content = file("1", START);
        Table table = new Table();
        for (int day = 0; day < 1000; day++) {
            table.truncate();
            table.load(named("file-" + day, content));
            now = now.plus(Duration.ofDays(1));
            long bytes = table.memory().files().stream()
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            assertThat(bytes).isLessThan(4 * 64 * LoadEntry.BYTES);
        }
        assertThat(table.stored()).hasSizeLessThan(16);
    }

    @Test
    void filesThatNeverCommitAreDeletedButNotByAStaleWriter() throws IOException {
        StagedFile content = file("1", START);
        Table table = new Table();
        table.load(content);
        LoadMemory stale = table.memory();
        assertThat(loading(named("rolled back", content)).apply(stale)).isNotEmpty();
        table.load(named("b", content));

        stale.tidy();
        assertThat(table.standing(named("b", content))).isEqualTo(Standing.LOADED);
        table.memory().tidy();
        assertThat(table.stored()).isEqualTo(table.memory().files());
    }

    @Test
    void transactionsTruncatesAndClonesOfAnyInstantAgreeWithAModel() throws IOException {
        long seed = Long.getLong("firn.seed", new Random().nextLong());
        System.out.println("Seed " + seed);
        Random random = new Random(seed);
        List<StagedFile> contents = List.of(file("1", START), file("2", START));
        List<StagedFile> files = IntStream.range(0, 40)
                .mapToObj(i -> named("file-" + i / 2, contents.get(i % 2)))
                .toList();
        Table table = new Table();
        NavigableMap<Long, Map<String, StagedFile>> history = new TreeMap<>(Map.of(Micros.of(now), Map.of()));
        for (int step = 0; step < 600; step++) {
            Map<String, StagedFile> loaded = new HashMap<>(history.lastEntry().getValue());
            List<Function<LoadMemory, byte[]>> statements = new ArrayList<>();
            for (int i = random.nextInt(3); i >= 0; i--) {
                if (random.nextInt(15) == 0) {
                    loaded.clear();
                    statements.add(memory -> memory.cleared(RETENTION));
                } else {
                    StagedFile file = files.get(random.nextInt(files.size()));
                    loaded.put(file.identity(), file);
                    statements.add(loading(file));
                }
            }
            table.commit(statements);
            history.put(table.stamp, loaded);
            assertLoaded(table, files, loaded);

            if (random.nextInt(5) == 0) {
                long instant = List.copyOf(history.keySet()).get(random.nextInt(history.size()));
                Map<String, StagedFile> then = history.floorEntry(instant).getValue();
                Table clone = table.cloneAt(instant);
                assertLoaded(clone, files, then);
                if (random.nextInt(8) == 0) {
                    table = clone;
                    history = new TreeMap<>(Map.of(Micros.of(now), then));
                }
            }
        }
    }

    private static void assertLoaded(Table table, List<StagedFile> files, Map<String, StagedFile> loaded) {
        Function<StagedFile, Standing> standings = table.memory().standings(files);
        assertThat(Lists.filter(files, file -> standings.apply(file) == Standing.LOADED))
                .containsExactlyInAnyOrderElementsOf(loaded.values());
    }

    @Test
    void aBitThatFlipsUnseenByTheFileSystemIsAnErrorWhereverItIs() throws IOException {
        StagedFile file = file("1", START);
        Table table = new Table();
        table.load(file);
        Path segment = table.stored().get(0);
        byte[] sound = Files.readAllBytes(segment);
        FileTime modified = Files.getLastModifiedTime(segment);
        for (int i = 0; i < sound.length; i++) {
            byte[] flipped = sound.clone();
            flipped[i] ^= 4;
            Files.setLastModifiedTime(Files.write(segment, sound), modified);
            assertThat(table.standing(file)).isEqualTo(Standing.LOADED);
            Files.setLastModifiedTime(Files.write(segment, flipped), modified);
            assertThatThrownBy(() -> table.standing(file))
                    .isInstanceOfSatisfying(
                            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DAMAGED));
        }
    }

    @Test
    void aCloneTriesAgainIfALaterLoadHasDeletedAFile() throws IOException {
        StagedFile content = file("1", START);
        Table table = new Table();
        table.load(content);
        LoadMemory read = table.memory();
        table.load(named("b", content));
        table.memory().tidy();

        Path clone = folder.resolve("tables/clone");
        assertThat(read.shareWith(clone, table.stamp, () -> true)).isEmpty();
        assertThatThrownBy(() -> read.shareWith(clone, table.stamp, () -> false))
                .hasMessageContaining(Damage.LOST);
    }
}
