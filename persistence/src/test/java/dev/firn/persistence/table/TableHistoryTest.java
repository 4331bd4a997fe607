package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.version.Commit;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Past versions, changes and clones, whatever has been done to the files meanwhile. */
class TableHistoryTest extends StoredTableTest {
    private final Map<Long, List<List<Object>>> versions = new HashMap<>(Map.of(1L, List.of()));
    private final Map<Long, Long> stamps = new HashMap<>();
    private int nextId;

    @Test
    void everyRetainedVersionAndChangeStaysAsItWas() {
        long seed = Long.getLong("firn.seed", new Random().nextLong());
        Random random = new Random(seed);
        Tuning tuning = new Tuning(122_880, 8, 16_384, Width.NARROW, 3, 2);
        open(tuning);
        Rewrite waiting = null;
        try {
            for (int step = 0; step < Integer.getInteger("firn.steps", 150); step++) {
                List<Edit> edits = transaction(random);
                // Upkeep and other writers' inserts come between a transaction's reads and its commit.
                if (random.nextInt(4) == 0) {
                    note(List.of(added(random)));
                }
                if (random.nextInt(3) == 0) {
                    horizon = Math.max(horizon, version.number() - 60);
                    checkpoint(waiting);
                    collect();
                    waiting = maintenance.compact(version).orElse(null);
                }
                note(edits);
                if (random.nextInt(20) == 0) {
                    open(tuning);
                }
                check(random);
            }
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Repeat with -Dfirn.seed=" + seed, e);
        }
    }

    private Edit added(Random random) {
        int count = 1 + random.nextInt(6);
        nextId += count;
        return inserted(nextId - count, count).orElseThrow();
    }

    private List<Edit> transaction(Random random) {
        if (random.nextInt(25) == 0) {
            return run(version, w -> store.reorder(w, version, FIELDS, withRowId())).stream()
                    .toList();
        }
        List<Edit> edits = new ArrayList<>();
        for (int left = random.nextInt(3) == 0 ? 4 : 1; left > 0; left--) {
            Version seen = version.over(edits);
            int from = Math.max(0, nextId - random.nextInt(random.nextBoolean() ? 8 : 60));
            int kind = random.nextInt(40);
            Optional<Edit> edit = kind == 0
                    ? store.truncate(seen)
                    : kind < 15
                            ? Optional.of(added(random))
                            : change(
                                    seen,
                                    from,
                                    from + random.nextInt(6),
                                    kind < 22 ? null : "note " + random.nextInt());
            edit.map(made -> random.nextInt(8) == 0 ? store.inFile(table, made) : made)
                    .ifPresent(made -> edits.add(made.after(edits)));
        }
        if (edits.size() > 2 && random.nextBoolean()) {
            List<List<Object>> before = rows(version.over(edits), w -> Plan.Scan.of(source, FIELDS));
            List<Edit> last = edits.subList(1, edits.size());
            Optional<Edit> folded = run(version, w -> store.fold(w, version.over(edits.subList(0, 1)), last, FIELDS));
            last.clear();
            folded.ifPresent(made -> edits.add(made.after(edits)));
            assertThat(rows(version.over(edits), w -> Plan.Scan.of(source, FIELDS)))
                    .containsExactlyInAnyOrderElementsOf(before);
        }
        return edits;
    }

    private void note(List<Edit> edits) {
        if (!edits.isEmpty()) {
            commitAll(edits);
            stamps.putIfAbsent(version.number(), clock.get());
            List<List<Object>> rows = rows(version, w -> withRowId());
            assertThat(rows)
                    .hasSize((int) version.rows())
                    .allMatch(row -> ((BigDecimal) row.get(2)).longValue() < version.nextPosition());
            assertThat(Lists.map(rows, row -> row.get(2))).doesNotHaveDuplicates();
            assertThat(versions.computeIfAbsent(version.number(), number -> rows))
                    .containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    private void check(Random random) {
        long after = random.nextLong(horizon, version.number() + 1);
        Version reached = version.asOf(random.nextLong(after, version.number() + 1));
        assertThat(rows(version.asOf(after), w -> withRowId()))
                .containsExactlyInAnyOrderElementsOf(versions.get(after));
        assertThat(store.at(version, stamps.getOrDefault(after, 0L)).number()).isEqualTo(after);

        TableChange change = store.change(after, reached, inbox(Lists.filter(pushed, batch -> random.nextInt(3) > 0)));
        List<List<Object>> changed =
                change.inserted() + change.deleted() == 0 ? List.of() : rowsOf(change, new ReadCounter());
        List<List<Object>> rows = new ArrayList<>(versions.get(after));
        Lists.filter(changed, row -> ((BigDecimal) row.get(3)).signum() > 0)
                .forEach(row -> rows.add(row.subList(0, 3)));
        Lists.filter(changed, row -> ((BigDecimal) row.get(3)).signum() < 0)
                .forEach(row -> assertThat(rows.remove(row.subList(0, 3))).isTrue());
        assertThat(changed).hasSize((int) (change.inserted() + change.deleted()));
        assertThat(rows).containsExactlyInAnyOrderElementsOf(versions.get(reached.number()));

        if (random.nextInt(5) == 0) {
            Version clone =
                    new Clones(store, executor).of(reached, CatalogObject.newId(), clock.get(), new Cancellation());
            assertThat(rows(clone, w -> withRowId()))
                    .containsExactlyInAnyOrderElementsOf(versions.get(reached.number()));
        }
    }

    @Test
    void aChangeIsFoundInOneRowGroupOfTheFileThatItWasMergedInto() {
        IntStream.range(0, 6).forEach(i -> insert(i * 15_000, 15_000));
        compact();
        TableChange change = store.change(3, version.asOf(4), PendingChanges.NONE);

        String profile = run(
                version,
                w -> w.duckDb()
                        .query(
                                "EXPLAIN ANALYZE "
                                        + w.prepare(change.rows(
                                                w, withRowId(), Column.fresh("W", SqlType.COUNT), new ReadCounter())),
                                result -> result.next() ? result.getString(2) : ""));

        assertThat(live()).hasSize(1);
        assertThat(profile).containsPattern("Row Groups Scanned: 1\\b");
    }

    @Test
    void aCloneOfTheVersionBeforeATruncateSharesItsFiles() {
        insert(0, 20_000);
        commit(change(version, 3, 4, null));
        long before = version.number();
        List<String> files = live().stream().flatMap(Slice::files).toList();
        commit(store.truncate(version));
        compact();

        Version clone = new Clones(store, executor).of(version.asOf(before), "clone", clock.get(), new Cancellation());

        assertThat(store.image(clone).layout().files()).containsExactlyElementsOf(files);
        assertThat(rows(clone, w -> withRowId())).hasSize(19_998);
    }

    @Test
    void aRemovedRowIsStoredOnceHoweverOftenItsTableIsMerged() {
        insert(0, 500);
        for (int round = 0; round < 40; round++) {
            commit(change(version, round, round + 9, "round " + round));
            compact();
            collect();
        }

        Layout layout = store.image(version).layout();
        assertThat(Lists.sum(layout.history(), slice -> slice.fragment().rows()))
                .isEqualTo(400);
        assertThat(store.folders().list(table))
                .hasSizeLessThan(15)
                .containsExactlyInAnyOrderElementsOf(store.audit().files(version));
        assertThat(log.commits).isEmpty();
    }

    @Test
    void expiredVersionsAreRefusedAndTheirFilesGo() {
        insert(0, 5);
        long old = version.number();
        long stamp = clock.get();
        commit(change(version, 0, 4, "new"));
        compact();
        assertThat(version.checkpoint().expiresAt()).isEqualTo(version.number());

        horizon = version.number();
        compact();
        collect();

        assertThat(store.folders().list(table)).hasSize(2);
        assertThat(rowIds()).hasSize(5);
        assertThatThrownBy(() -> store.rows(version.asOf(old))).hasMessageContaining("no longer retained");
        assertThatThrownBy(() -> store.at(version, stamp)).hasMessageContaining("no longer retained");
    }

    @Test
    void aReaderOfAnEarlierCheckpointKeepsItsFilesAndASweepTakesOnlyAbandonedOnes() {
        open(ALL_IN_FILES);
        IntStream.range(0, 6).forEach(i -> insert(i, 1));
        Version reader = version;
        compact();
        inserted(100, 1);
        int files = store.folders().list(table).size();

        maintenance.sweep(version, Long.MAX_VALUE, collected);

        assertThat(store.folders().list(table)).hasSize(files - 1);
        assertThat(rows(reader, w -> withRowId())).hasSize(6);
    }

    @Test
    void aCommitThatThisNodeMadeIsNotReadFromTheJournal() {
        insert(0, 1);
        insert(1, 1);
        maintenance.committed(table, Commit.decode(log.commits.get(2L).payload()));

        assertThat(rowIds()).hasSize(2);
        assertThat(log.commitsRead).isEqualTo(1);
    }

    @Test
    void eachCommitIsReadFromTheJournalOnceAndALostOneIsDamage() {
        IntStream.range(0, 20).forEach(i -> insert(i, 1));
        assertThat(rowIds()).hasSize(20);
        assertThat(log.commitsRead).isEqualTo(20);

        log.commits.remove(7L);
        open();

        assertThatThrownBy(this::rowIds)
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DAMAGED));
    }
}
