package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.HashCode;
import dev.firn.persistence.backup.DeploymentData;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.manifest.CommitLog;
import dev.firn.persistence.migration.Migration;
import dev.firn.persistence.migration.UncheckedJournal;
import dev.firn.persistence.store.Buckets;
import dev.firn.persistence.store.CheckedStore;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.ForwardingStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.S3Store;
import dev.firn.persistence.store.S3Url;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.table.Tuning;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.Appender;
import dev.firn.runtime.node.DataCheck;
import dev.firn.runtime.node.DataFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The migration from format 1 when things go wrong. {@link ReleasedDataTest} has the plain case. */
class MigrationTest {
    private static final Path HISTORY = ReleasedDataTest.RELEASES.resolve("0.1.0-history");

    @TempDir
    Path temporary;

    private Path data;

    /** Stands for kill -9: nothing catches it. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    /** Kills its process at the first write that has not yet been killed at, and then does nothing more. */
    private static final class DyingStore implements ForwardingStore {
        private final Set<String> killedAt = new HashSet<>();
        private final Multiset<String> writes = HashMultiset.create();
        private boolean dead;

        @Override
        public Store store() {
            return new FolderStore();
        }

        synchronized void restart() {
            writes.clear();
            dead = false;
        }

        /** New files have random names, so a write is known by its folder and its turn there. */
        private synchronized void before(String operation, Path file) {
            String write = operation + " " + (Files.isDirectory(file) ? file : file.getParent());
            if (dead || killedAt.add(write + " " + writes.add(write, 1))) {
                dead = true;
                throw new Killed();
            }
        }

        @Override
        public void keep(Path written) throws IOException {
            if (!written.endsWith("tables")) {
                before("keep", written);
            }
            store().keep(written);
        }

        @Override
        public void share(Path file, Path name) throws IOException {
            before("share", name);
            store().share(file, name);
        }

        @Override
        public void delete(Path file) throws IOException {
            before("delete " + (FileChecksum.in(file.toString()).isEmpty() ? file.getFileName() : ""), file);
            store().delete(file);
        }
    }

    private record MemoryBucket(Map<S3Url, byte[]> objects) implements Buckets {
        @Override
        public void put(S3Url url, Path file) throws IOException {
            objects.put(url, Files.readAllBytes(file));
        }

        @Override
        public boolean get(S3Url url, Path file) throws IOException {
            byte[] object = objects.get(url);
            if (object != null) {
                Files.write(file, object);
            }
            return object != null;
        }

        @Override
        public Optional<Buckets.Entry> head(S3Url url) {
            return Optional.ofNullable(objects.get(url))
                    .map(bytes -> new Buckets.Entry(url, bytes.length, Instant.EPOCH, "" + Arrays.hashCode(bytes)));
        }

        @Override
        public List<Buckets.Entry> list(S3Url prefix) {
            return objects.keySet().stream()
                    .filter(url -> url.startsWith(prefix))
                    .flatMap(url -> head(url).stream())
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
    }

    @BeforeEach
    void unpack() throws IOException {
        data = ReleasedDataTest.unpack(HISTORY, temporary.resolve("data"));
    }

    private static Journal journal(Path folder) {
        return Journal.open(folder.resolve("journal"), new UncheckedJournal());
    }

    private Executor executor(Store store, Path root) throws IOException {
        return new Executor(
                ExecutorSettings.defaults(root.resolve("tables"), Files.createTempDirectory(temporary, "scratch")),
                store);
    }

    private static Migration migration(DeploymentData on, Executor executor) {
        TableStore tables = new TableStore(
                on.store(),
                on.root().resolve("tables"),
                CommitLog.in(on::journal),
                () -> Micros.of(ReleasedDataTest.READ),
                Tuning.DEFAULT);
        return new Migration(
                on.journal(),
                new TableMaintenance(tables, executor),
                new Attachments(on.store(), on.root().resolve("catalog")),
                on.root());
    }

    private static FirnTestKit open(Path folder) {
        return new FirnTestKit(folder, ReleasedDataTest.CONFIG, ReleasedDataTest.READ);
    }

    private static void assertWhole(Path release, Path folder) throws IOException {
        try (Journal journal = journal(folder)) {
            DeploymentData migrated = new DeploymentData(journal, new FolderStore(), folder);
            assertThat(migrated.isCurrent()).isTrue();
            assertThat(new DataCheck(migrated, () -> 0).run().damage()).isEmpty();
        }
        try (FirnTestKit kit = open(folder)) {
            ReleasedDataTest.read(release, kit);
            if (release.equals(HISTORY)) {
                try (Appender appender = kit.connection().appender("keyed")) {
                    assertThat(appender.lastSequence("meter")).hasValue(41);
                }
            }
        }
    }

    private static List<Path> tableFiles(Path folder) throws IOException {
        return new FolderStore().walk(folder.resolve("tables"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1.0", "0.1.0-history"})
    void itResumesAfterACrashAtEveryWrite(String name) throws IOException, SQLException {
        Path release = ReleasedDataTest.RELEASES.resolve(name);
        data = ReleasedDataTest.unpack(release, temporary.resolve(name));
        List<Path> oldFiles = tableFiles(data);
        DyingStore store = new DyingStore();
        int journalCrashes = 0;
        try (Journal journal = journal(data);
                Executor executor = executor(store, data);
                java.sql.Connection direct = ReleasedDataTest.journal(data);
                java.sql.Statement sql = direct.createStatement()) {
            Migration migration = migration(new DeploymentData(journal, store, data), executor);
            assertThatThrownBy(() -> migration.run(true, () -> {
                        throw new Killed();
                    }))
                    .isInstanceOf(Killed.class);
            journal.upgrade();
            refuseWritesOnceEach(sql);
            while (!Migration.isDone(journal, store, data)) {
                store.restart();
                try {
                    migration.run(true, () -> {});
                } catch (Killed | SqlException e) {
                    if (!store.dead) {
                        assertThat(Throwables.getRootCause(e)).hasMessageContaining("crashed");
                        sql.execute("UPDATE allowance SET writes = 1");
                        journalCrashes++;
                    }
                }
            }
            long switches = journal.actors().stream()
                    .filter(actor -> actor.matches("(table|dynamic|catalog)-.*"))
                    .count();
            assertThat(journalCrashes).isGreaterThanOrEqualTo((int) switches + 2);
            sql.executeUpdate("DROP TRIGGER switches; DROP TRIGGER marks; DROP TABLE allowance");
        }
        assertThat(store.killedAt).hasSizeGreaterThan(oldFiles.size() + 30);
        assertThat(tableFiles(data)).doesNotContainAnyElementsOf(oldFiles);
        assertWhole(release, data);
    }

    /** An actor's switch fails at its last statement, and so do the notes that the migration has begun and finished. */
    private static void refuseWritesOnceEach(java.sql.Statement sql) throws SQLException {
        String spend = " BEGIN SELECT RAISE(ABORT, 'crashed') FROM allowance WHERE writes = 0;"
                + " UPDATE allowance SET writes = 0; END";
        sql.execute("CREATE TABLE allowance AS SELECT 0 AS writes");
        sql.execute("CREATE TRIGGER switches BEFORE INSERT ON snapshots WHEN NEW.actor <> 'migration'" + spend);
        sql.execute("CREATE TRIGGER marks BEFORE INSERT ON events WHEN NEW.actor = 'migration'"
                + " AND (NEW.sequence = 1 OR instr(NEW.payload, CAST('finished' AS BLOB)) > 0)" + spend);
    }

    @Test
    void aBackupIsRestoredToABucketAndMigratedByOneOfThreeNodes() throws IOException {
        MemoryBucket bucket = new MemoryBucket(new ConcurrentHashMap<>());
        Path shared = temporary.resolve("shared");
        Map<Path, HashCode> backup = ReleasedDataTest.contents(data);
        try (Journal old = journal(data);
                Journal journal = journal(shared)) {
            DeploymentData restored = inBucket(journal, bucket, "restore");
            new DeploymentData(old, new FolderStore(), data).restoreTo(restored, true);
            assertThat(restored.isCurrent()).isFalse();
            assertThat(new DataCheck(restored, () -> 0).run().damage()).isEmpty();

            Lists.map(
                            List.of("one", "two", "three"),
                            node -> CompletableFuture.runAsync(
                                    () -> Io.run(() -> migrate(shared, bucket, node), UncheckedIOException::new),
                                    task -> new Thread(task).start()))
                    .forEach(CompletableFuture::join);

            assertThat(bucket.objects().keySet().stream().map(S3Url::key).filter(key -> key.endsWith(".manifest")))
                    .extracting(key -> Path.of(key).getParent())
                    .isNotEmpty()
                    .doesNotHaveDuplicates();
            try (DataFolder copy = DataFolder.open(temporary.resolve("copy"));
                    Journal target = journal(copy.root())) {
                inBucket(journal, bucket, "copier")
                        .restoreTo(new DeploymentData(target, new FolderStore(), copy.root()), true);
            }
        }
        assertWhole(HISTORY, temporary.resolve("copy"));
        assertThat(ReleasedDataTest.contents(data)).isEqualTo(backup);
    }

    private DeploymentData inBucket(Journal journal, Buckets bucket, String node) throws IOException {
        Path mirror = temporary.resolve("cache-" + node);
        // Without a cache, a file is gone as soon as it is given back.
        Store store = new S3Store(bucket, S3Url.parse("s3://lake/firn"), mirror, 0);
        return new DeploymentData(journal, new CheckedStore(store, mirror, Damage::error), mirror);
    }

    private void migrate(Path shared, Buckets bucket, String node) throws IOException {
        try (Journal journal = journal(shared)) {
            DeploymentData own = inBucket(journal, bucket, node);
            try (Executor executor = executor(own.store(), own.root())) {
                migration(own, executor).run(false, () -> {});
            }
            assertThat(own.isCurrent()).isTrue();
        }
    }

    @Test
    void dataOnWhichTheLastReleaseRunsIsLeftAsItIs() throws IOException, SQLException {
        List<Path> files = tableFiles(data);
        ScheduledExecutorService oldNode = Executors.newSingleThreadScheduledExecutor();
        try (Journal journal = journal(data)) {
            Runnable heartbeat = () -> new Register(journal, "roster")
                    .update(roster -> roster.putObject("sign").put("at", System.currentTimeMillis()));
            heartbeat.run();
            var unused = oldNode.scheduleWithFixedDelay(heartbeat, 0, 100, TimeUnit.MILLISECONDS);
            assertThatThrownBy(() -> open(data)).hasMessageContaining("Nodes of an earlier Firn are running");
            oldNode.shutdown();
            Threads.awaitEnd(oldNode);
        } finally {
            oldNode.shutdown();
        }
        try (java.sql.Connection direct = ReleasedDataTest.journal(data);
                java.sql.Statement sql = direct.createStatement();
                ResultSet version = sql.executeQuery("PRAGMA user_version")) {
            assertThat(version.getInt(1)).isEqualTo(1);
        }
        assertThat(data.resolve("format")).content().startsWith("firn data format 1");
        assertThat(data.resolve("deployment")).content().startsWith("firn store format 1");
        assertThat(tableFiles(data)).containsExactlyInAnyOrderElementsOf(files);
    }

    @Test
    void damageCostsOnlyTheTableThatHasIt() throws IOException {
        Path removedFromLedger =
                data.resolve("tables/c9f313ac0e6244dca6a35c8048794aec/1893456060000000-9b3fa1e45727048a-1.parquet");
        Files.write(removedFromLedger, new byte[(int) Files.size(removedFromLedger)]);
        Path nested = data.resolve("tables/6aab92af7f144c7d936b2048c8d09880");
        Files.delete(nested.resolve("1893456060000000-9b3fa1e45727048a-2.parquet"));

        try (FirnTestKit kit = open(data)) {
            assertThat(kit.query("SELECT SUM(id) FROM ledger")).containsExactly(List.of("42"));
            assertThatThrownBy(() -> kit.query("SELECT * FROM entries"))
                    .hasMessageMatching("(?is).*(stale|retained).*");
            assertThatThrownBy(() -> kit.query("SELECT * FROM nested")).hasMessageContaining("NESTED is damaged");
            assertThat(nested.resolve("1893456050000000-bf4bbb6b66b29235-1.parquet"))
                    .exists();
            kit.run("CREATE OR REPLACE TABLE nested AS SELECT * FROM second");
            assertThat(kit.query("SELECT * FROM nested")).containsExactly(List.of("2"));
        }
    }
}
