package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.firn.persistence.arrow.ArrowImport;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.ChangeBatch;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.PendingChanges;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableStoreTest {
    private static final List<Field> FIELDS =
            List.of(Field.of(1, "ID", SqlType.INTEGER), Field.of(2, "NOTE", SqlType.TEXT));
    private static final AtomicLong CLOCK = new AtomicLong(1);
    private static Path root;
    private static Executor executor;
    private static TableStore store;
    private static TableMaintenance maintenance;

    private final String table = CatalogObject.newId();
    private final Source.Table source = new Source.Table(table, "T", null);
    private final List<ChangeBatch> pushed = new ArrayList<>();
    private Version version = Version.empty(table);

    @BeforeAll
    static void start(@TempDir Path folder) {
        root = folder.resolve("it's [a]=* store");
        executor = new Executor(ExecutorSettings.defaults(root, folder.resolve("scratch")));
        store = new TableStore(new FolderStore(), root, CLOCK::incrementAndGet, Tuning.DEFAULT);
        maintenance = new TableMaintenance(store, executor);
    }

    @AfterAll
    static void stop() {
        executor.close();
    }

    @Test
    void everyTypeComesBackAsItWasWritten() {
        List<Object> values = List.of(
                new BigDecimal("12345678901234567890123456.78"),
                -0.5,
                "it's\0 \\ é",
                true,
                LocalDate.of(1, 1, 1),
                LocalTime.of(23, 59, 59, 999_999_000),
                LocalDateTime.of(9999, 12, 31, 2, 30),
                Instant.parse("1969-12-31T23:59:59.5Z"),
                OffsetDateTime.parse("2024-03-10T02:30-07:30"),
                "{\"a\":1}");
        List<SqlType> types = List.of(
                SqlType.number(38, 2),
                SqlType.FLOAT,
                SqlType.TEXT,
                SqlType.BOOLEAN,
                SqlType.DATE,
                SqlType.TIME,
                SqlType.TIMESTAMP_NTZ,
                SqlType.TIMESTAMP_LTZ,
                SqlType.TIMESTAMP_TZ,
                SqlType.VARIANT);
        List<Field> fields = IntStream.range(0, types.size())
                .mapToObj(i -> Field.of(i + 1, "C", types.get(i)))
                .toList();
        Plan.Scan scan = Plan.Scan.of(source, fields);
        List<Object> nulls = Arrays.asList(new Object[types.size()]);
        for (int i = 0; i < 3; i++) {
            commit(run(
                    version,
                    w -> store.insert(
                            w, table, fields, ArrowImport.load(w, List.of(Spool.of(fields, List.of(values)))))));
            commit(run(
                    version,
                    w -> store.insert(
                            w, table, fields, ArrowImport.load(w, List.of(Spool.of(fields, List.of(nulls)))))));
        }
        assertThat(rows(version, w -> scan)).hasSize(6).containsOnly(values, nulls);
        Column weight = Column.fresh("W", SqlType.COUNT);
        TableChange change = store.change(1, version, (t, a, b) -> pushed);
        assertThat(rows(version, w -> Plans.select(change.rows(w, scan, weight, new ReadCounter()), scan.columns())))
                .containsOnly(values, nulls);
        compact();
        assertThat(files()).hasSize(1);
        assertThat(rows(version, w -> scan)).hasSize(6).containsOnly(values, nulls);
    }

    @Test
    void carriedRowsComeBackAsTheyWereGivenBeforeAndAfterACheckpoint() {
        List<SqlType> types = List.of(
                SqlType.INTEGER,
                SqlType.number(38, 2),
                SqlType.FLOAT,
                SqlType.TEXT,
                SqlType.BOOLEAN,
                SqlType.DATE,
                SqlType.TIME,
                SqlType.TIMESTAMP_NTZ,
                SqlType.TIMESTAMP_LTZ,
                SqlType.TIMESTAMP_TZ,
                SqlType.BINARY);
        List<Field> fields = IntStream.range(0, types.size())
                .mapToObj(i -> Field.of(i + 1, "C", types.get(i)))
                .toList();
        List<List<Object>> given = new ArrayList<>();
        for (double real : List.of(-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 0.1 + 0.2)) {
            given.add(List.of(
                    given.isEmpty() ? BigDecimal.TEN.pow(30) : number(-given.size()),
                    new BigDecimal(given.size() == 1 ? "12345678901234567890123456.78" : "0.05"),
                    real,
                    given.isEmpty() ? "" : "it's\0 \\ \"é\" 🏔\n null",
                    real > 0,
                    LocalDate.of(1, 1, 1),
                    given.isEmpty() ? LocalTime.MIDNIGHT : LocalTime.of(23, 59, 59, 999_999_000),
                    LocalDateTime.of(9999, 12, 31, 2, 30),
                    Instant.parse("1969-12-31T23:59:59.5Z"),
                    OffsetDateTime.parse("2024-03-10T02:30-07:30"),
                    new byte[] {0, -1, '\\'}));
        }
        given.add(Arrays.asList(new Object[types.size()]));
        given.forEach(row -> commit(store.carry(fields, List.of(row))));
        Plan.Scan scan = Plan.Scan.of(source, fields);

        assertThat(store.folders().list(table)).isEmpty();
        assertThat(spelled(rows(version, w -> scan))).containsExactlyInAnyOrderElementsOf(spelled(given));
        compact();
        assertThat(files()).hasSize(1).allMatch(live -> live.file().inStore());
        assertThat(spelled(rows(version, w -> scan))).containsExactlyInAnyOrderElementsOf(spelled(given));
    }

    private static List<String> spelled(List<List<Object>> rows) {
        return Lists.map(rows, row -> Arrays.deepToString(row.toArray()));
    }

    @Test
    void carriedRowsKeepTheirIdsAndTheirPastThroughDeletesCheckpointsAndACompactionAroundThem() {
        for (int i = 0; i < 8; i++) {
            insert(i * 10, 5);
            carry(i * 10 + 5, i * 10 + 6);
            carry(i * 10 + 7);
        }
        Version early = version;
        Map<Object, Object> ids = rowIds();
        String rewrite = maintenance.compact(version).orElseThrow();
        commit(change(version, 14, 15, null));
        Optional<Written> stale = change(version, 26, 31, "new");
        version = version.install(maintenance.checkpoint(version, rewrite));
        commit(stale);
        compact();

        ids.keySet().removeAll(List.of(number(14), number(15)));
        assertThat(files()).hasSize(1);
        assertThat(rowIds()).hasSize(62).isEqualTo(ids);
        assertThat(rows(version.asOf(early.number()), w -> Plan.Scan.of(source, FIELDS)))
                .hasSize(64);
        assertThat(rowsOf(store.change(1, version, PendingChanges.NONE), new ReadCounter()))
                .hasSize(64 + 2 + 2 * 4);
    }

    @Test
    void largeRowsAreNotCarried() {
        assertThat(store.carry(FIELDS, List.of(List.of(number(1), "é".repeat(CarriedRows.MAX_BYTES / 2)))))
                .isEmpty();
    }

    @Test
    void aRowKeepsItsIdThroughUpdatesAndCompaction() {
        IntStream.range(0, 8).forEach(i -> insert(i * 10, 10));
        Map<Object, Object> before = rowIds();
        commit(change(version, 15, 45, "new"));
        compact();
        assertThat(files()).hasSize(1);
        assertThat(rowIds()).hasSize(80).isEqualTo(before);
    }

    @Test
    void pushedBatchesAndFilesGiveTheSameChange() {
        insert(0, 5);
        long start = version.number();
        insert(5, 2);
        commit(change(version, 4, 5, "new"));
        commit(change(version, 0, 0, null));
        TableChange fromInbox = store.change(start, version, (t, a, b) -> pushed);
        TableChange mixed = store.change(start, version, (t, a, b) -> pushed.subList(0, 2));
        ReadCounter opened = new ReadCounter();
        assertThat(rowsOf(fromInbox, opened))
                .hasSize(7)
                .containsExactlyInAnyOrderElementsOf(rowsOf(mixed, new ReadCounter()));
        assertThat(opened.files()).isZero();
        assertThat(List.of(mixed.batchesFromInbox(), mixed.batchesFromVersions()))
                .containsExactly(1L, 2L);
    }

    @Test
    void deletesMadeDuringACompactionOrFromTheOldLayoutAreCarriedOver() {
        IntStream.range(0, 8).forEach(i -> insert(i * 10, 10));
        String rewrite = maintenance.compact(version).orElseThrow();
        commit(change(version, 5, 24, null));
        Optional<Written> stale = change(version, 70, 74, null);
        version = version.install(maintenance.checkpoint(version, rewrite));
        commit(stale);
        assertThat(files()).hasSize(1);
        assertThat(rowIds()).hasSize(55);
        assertThat(store.layout(version).rows(Layout.VISIBLE)).isEqualTo(55).isEqualTo(version.rows());
    }

    @Test
    void aTruncateSparesRowsThatItDidNotSee() {
        IntStream.range(0, 7).forEach(i -> insert(i, 1));
        Optional<Written> truncate = run(version, w -> store.truncate(w, version, FIELDS));
        insert(100, 3);
        compact();
        commit(truncate);
        assertThat(rowIds().keySet()).containsOnly(number(100), number(101), number(102));
    }

    @Test
    void manyDeletesAreGatheredAndMostlyDeletedFilesRewritten() {
        insert(0, 100_000);
        IntStream.range(0, 5).forEach(i -> commit(change(version, i * 2000, i * 2000 + 1999, null)));
        compact();
        assertThat(files().get(0).deletes().positions()).isEmpty();
        assertThat(rowIds()).hasSize(90_000);
        commit(change(version, 0, 49_999, null));
        compact();
        assertThat(files().get(0).file().rows()).isEqualTo(50_000);
    }

    @Test
    void largeFilesAreMergedInTheOrderOfTheirPositions() {
        IntStream.range(0, 7).forEach(i -> insert(i * 130_000, 130_000 - i % 2 * 100_000));
        compact();
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).with(Plan.Scan.POSITION, "position");

        assertThat(files()).hasSize(1);
        assertThat(Lists.map(rows(version, w -> scan), row -> (BigDecimal) row.get(2)))
                .hasSize(610_000)
                .isSorted();
    }

    @Test
    void largeLikeFilesAreSplicedAndStillFoundPrunedAndDeletedFrom() {
        IntStream.range(0, 6).forEach(i -> insert(100_000 - i * 20_000, 15_000));
        Map<Object, Object> ids = rowIds();
        compact();

        DataFile concatenated = Iterables.getOnlyElement(files()).file();
        assertThat(concatenated.stores(Plan.Scan.POSITION)).isFalse();
        assertThat(concatenated.columns().get(1)).isEqualTo(new DataFile.Range("BIGINT", "0", "114999", 0));
        assertThat(rowIds()).isEqualTo(ids);
        commit(change(version, 40_000, 40_002, null));
        LongStream.rangeClosed(40_000, 40_002).forEach(id -> ids.remove(number(id)));
        assertThat(rowIds()).isEqualTo(ids);
    }

    @Test
    void aFileThatLostARowIsLeftOutOfASplice() {
        IntStream.range(0, 8).forEach(i -> insert(i * 15_000, 15_000));
        commit(change(version, 15_000, 15_000, null));
        Map<Object, Object> ids = rowIds();
        compact();

        assertThat(Lists.map(files(), LiveFile::rows)).containsExactly(15_000L, 14_999L, 90_000L);
        assertThat(rowIds()).isEqualTo(ids);
    }

    @Test
    void filesThatStoreTheirPositionsAreSplicedAcrossGaps() throws IOException {
        for (int file = 0; file < 3; file++) {
            insert(file * 20_000, 20_000);
            commit(change(version, file * 20_000, file * 20_000 + 6_000, null));
            compact();
        }
        Plan.Scan scan =
                Plan.Scan.of(source, FIELDS).with(Plan.Scan.ROW_ID, "row id").with(Plan.Scan.POSITION, "position");
        LiveFile concatenated = run(version, w -> {
            try (WriteAttempt attempt = store.folders().begin(table)) {
                CompactionRecord.Swap swap = new Compaction(w, attempt, Tuning.DEFAULT).merge(Layout.VISIBLE, files());
                attempt.finish();
                return swap.result();
            }
        });
        List<List<Object>> rows = run(version, w -> {
            w.attach(source, store.relation(w, table, List.of(concatenated), new ReadCounter()));
            return w.rows(scan);
        });

        assertThat(new RowGroupConcat(List.of(
                                store.folder(table).resolve(concatenated.file().name())))
                        .rowGroups())
                .isEqualTo(3);
        assertThat(rows).hasSize(3 * 13_999).isEqualTo(rows(version, w -> scan));
    }

    @Test
    void numbersThatLieFarApartComeBackFromTheirDifferences() {
        List<Field> fields = List.of(Field.of(1, "N", SqlType.COUNT), Field.of(2, "F", SqlType.FLOAT));
        List<List<Object>> given = LongStream.range(0, 10_000)
                .mapToObj(i -> List.<Object>of(number(i % 2 == 0 ? Long.MAX_VALUE - i : -Long.MAX_VALUE + i), i / -3.0))
                .toList();
        commit(run(
                version, w -> store.insert(w, table, fields, ArrowImport.load(w, List.of(Spool.of(fields, given))))));

        assertThat(rows(version, w -> Plan.Scan.of(source, fields))).isEqualTo(given);
    }

    @Test
    void aScanSkipsFilesOutsideItsCondition() {
        IntStream.range(0, 5).forEach(i -> insert(i * 10, 10));
        Plan.Scan scan = Plan.Scan.of(source, FIELDS);
        ReadCounter counter = new ReadCounter();
        List<List<Object>> rows = run(version, w -> {
            w.attach(source, store.relation(w, table, files(), counter));
            return w.rows(new Plan.Filter(
                    scan, RangeHint.of(scan.column(1), List.of(number(3), number(44)), SqlType.INTEGER)));
        });
        assertThat(rows).hasSize(2);
        assertThat(counter.files()).isEqualTo(2);
    }

    @Test
    void twoClustersOfKeysInOneFileAreReadApart() {
        insert(0, 300_000);
        commit(change(version, 12, 13, null));
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).withLocators();
        Map<Object, Object> ranges =
                Map.of(number(-5), number(14), number(20), number(21), number(299_990), number(400_000));
        Plan hinted = new Plan.Filter(scan, RangeHint.inRanges(scan.column(1), ranges, SqlType.INTEGER));

        assertThat(rows(version, w -> hinted))
                .hasSize(22 - 2 + 10)
                .allSatisfy(row -> assertThat(row.get(scan.fields().indexOf(Plan.Scan.ROW_ID)))
                        .isEqualTo(((BigDecimal) row.get(0)).add(BigDecimal.ONE)));
    }

    @Test
    void collectionKeepsHeldVersionsAndThenFreesThem() {
        insert(0, 5);
        Version held = version;
        long stamp = CLOCK.get();
        compact();
        IntStream.range(0, 3).forEach(i -> {
            commit(change(version, 0, 4, "round " + i));
            compact();
        });
        Optional<Written> abandoned = change(version, 0, 0, null);
        maintenance.collect(
                version,
                maintenance.horizon(version, held.number(), Long.MAX_VALUE).orElseThrow(),
                0);
        assertThat(store.at(version, stamp).number()).isEqualTo(held.number());
        assertThat(rows(version.asOf(held.number()), w -> Plan.Scan.of(source, FIELDS)))
                .hasSize(5)
                .allMatch(row -> row.get(1).equals("old"));
        assertThat(store.folders().list(table))
                .contains(abandoned.orElseThrow().edit().name());

        maintenance.collect(
                version,
                maintenance.horizon(version, version.number(), Long.MAX_VALUE).orElseThrow(),
                Long.MAX_VALUE);
        assertThat(store.folders().list(table)).hasSize(2);
        assertThat(rowIds()).hasSize(5);
        assertThatThrownBy(() -> store.layout(version.asOf(held.number()))).hasMessageContaining("no longer retained");
    }

    @Test
    void aMissingFileFailsTheRead() throws IOException {
        insert(0, 5);
        insert(5, 5);
        Files.delete(root.resolve(table).resolve(files().get(0).file().name()));
        assertThatThrownBy(this::rowIds)
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.STORAGE));
    }

    @Test
    void aRaisedErrorArrivesAsItselfAndLeavesNoFile() {
        Expr failing = new InternalOperation("fail", Sql.raise(ErrorCode.DIVISION_BY_ZERO, "'Division by zero'"))
                .of(SqlType.INTEGER);
        Plan rows = new Plan.Project(
                Plan.Values.ONE_ROW,
                List.of(Assignment.fresh("ID", failing), Assignment.fresh("NOTE", Expr.Literal.text(""))));
        assertThatThrownBy(() -> run(version, w -> store.insert(w, table, FIELDS, rows)))
                .hasMessage("Division by zero");
        assertThat(store.folders().list(table)).isEmpty();
    }

    private <T> T run(Version read, Function<Workspace, T> work) {
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            store.attach(workspace, Map.of(source, read));
            return work.apply(workspace);
        });
    }

    private List<List<Object>> rows(Version read, Function<Workspace, Plan> plan) {
        return run(read, w -> w.rows(plan.apply(w)));
    }

    private void commit(Optional<Written> written) {
        version = version.commit(List.of(written.orElseThrow().edit()), CLOCK.incrementAndGet());
        Edit placed = version.tail().get(version.tail().size() - 1).edits().get(0);
        pushed.add(new ChangeBatch(
                table, version.number(), 1, new Written(placed, written.get().rows())));
    }

    private void insert(int first, int count) {
        Column ordinal = Column.fresh("N", SqlType.COUNT);
        Plan rows = new Plan.Project(
                new Plan.Series(ordinal, count),
                List.of(
                        Assignment.fresh(
                                "ID", new InternalOperation("+", "%s + " + first).of(SqlType.INTEGER, ordinal)),
                        Assignment.fresh("NOTE", Expr.Literal.text("old"))));
        commit(run(version, w -> store.insert(w, table, FIELDS, rows)));
    }

    private void carry(Integer... ids) {
        commit(store.carry(FIELDS, Lists.map(List.of(ids), id -> List.of(number(id), "old"))));
    }

    /** Gives a range of ids a new note, or deletes them if there is none. */
    private Optional<Written> change(Version read, int from, int to, String note) {
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).withLocators();
        Column id = scan.column(1);
        Assignment deleted = Assignment.fresh("DELETED", note == null ? Expr.TRUE : Expr.FALSE);
        Assignment text = Assignment.fresh("NOTE", new Expr.Literal(note, SqlType.TEXT));
        Expr range = Logic.AND.of(
                Logic.GREATER_OR_EQUAL.of(id, Expr.Literal.count(from)),
                Logic.LESS_OR_EQUAL.of(id, Expr.Literal.count(to)));
        Mutation mutation = new Mutation(
                Plans.extend(new Plan.Filter(scan, range), List.of(deleted, text)),
                scan,
                deleted.column(),
                note == null ? List.of() : List.of(id, text.column()));
        return run(read, w -> store.mutate(w, table, FIELDS, mutation)).written();
    }

    private void compact() {
        version = version.install(
                maintenance.checkpoint(version, maintenance.compact(version).orElse(null)));
    }

    private List<LiveFile> files() {
        return store.layout(version).files(Layout.VISIBLE);
    }

    private Map<Object, Object> rowIds() {
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).with(Plan.Scan.ROW_ID, "row id");
        return run(version, w -> w.rows(scan)).stream().collect(Collectors.toMap(row -> row.get(0), row -> row.get(2)));
    }

    private List<List<Object>> rowsOf(TableChange change, ReadCounter counter) {
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).with(Plan.Scan.ROW_ID, "row id");
        return run(version, w -> w.rows(change.rows(w, scan, Column.fresh("W", SqlType.COUNT), counter)));
    }

    private static BigDecimal number(long value) {
        return BigDecimal.valueOf(value);
    }
}
