package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.arrow.SpoolSource;
import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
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
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableStoreTest extends StoredTableTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyTypeComesBackAsItWasWritten(boolean inFiles) {
        open(inFiles ? ALL_IN_FILES : Tuning.DEFAULT);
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
                            w,
                            table,
                            fields,
                            Plan.Scan.of(
                                    w.attach(new SpoolSource(w, List.of(Spool.of(fields, List.of(values))))),
                                    fields))));
            commit(run(
                    version,
                    w -> store.insert(
                            w,
                            table,
                            fields,
                            Plan.Scan.of(
                                    w.attach(new SpoolSource(w, List.of(Spool.of(fields, List.of(nulls))))), fields))));
        }
        assertThat(rows(version, w -> scan)).hasSize(6).containsOnly(values, nulls);
        Column weight = Column.fresh("W", SqlType.COUNT);
        TableChange change = store.change(1, version, (t, a, b) -> pushed);
        assertThat(rows(version, w -> Plans.select(change.rows(w, scan, weight, new ReadCounter()), scan.columns())))
                .containsOnly(values, nulls);
        compact();
        assertThat(live()).hasSize(1);
        assertThat(rows(version, w -> scan)).hasSize(6).containsOnly(values, nulls);
    }

    @Test
    void listedRowsComeBackAsTheyWereGivenBeforeAndAfterACheckpoint() {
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
        given.forEach(row -> commit(store.insert(table, fields, List.of(row))));
        Plan.Scan scan = Plan.Scan.of(source, fields);

        assertThat(store.folders().list(table)).isEmpty();
        assertThat(spelled(rows(version, w -> scan))).containsExactlyInAnyOrderElementsOf(spelled(given));
        compact();
        assertThat(live()).hasSize(1).allMatch(live -> !live.isInline());
        assertThat(spelled(rows(version, w -> scan))).containsExactlyInAnyOrderElementsOf(spelled(given));
    }

    private static List<String> spelled(List<List<Object>> rows) {
        return Lists.map(rows, row -> Arrays.deepToString(row.toArray()));
    }

    @Test
    void aSmallChangeWritesNoFileAndALargeOneKeepsNoRowsInItsCommit() {
        insert(0, 8192);
        commit(change(version, 0, 99, "new"));
        commit(change(version, 100, 199, null));
        assertThat(store.folders().list(table)).isEmpty();

        Edit large = inserted(10_000, 8193).orElseThrow();
        Edit wide = change(version, 0, 9, "é".repeat(Edit.MAX_ROW_BYTES / 10)).orElseThrow();

        assertThat(store.folders().list(table)).hasSize(2);
        assertThat(large.totals().inlineBytes() + wide.totals().inlineBytes()).isLessThan(4096);
        assertThat(store.insert(table, FIELDS, List.of(List.of(number(1), "é".repeat(Edit.MAX_ROW_BYTES / 2)))))
                .isEmpty();
    }

    @Test
    void aRowKeepsItsIdThroughUpdatesAndCompaction() {
        open(ALL_IN_FILES);
        IntStream.range(0, 8).forEach(i -> insert(i * 10, 10));
        Map<Object, Object> before = rowIds();
        commit(change(version, 15, 45, "new"));
        compact();
        assertThat(live()).hasSize(1);
        assertThat(rowIds()).hasSize(80).isEqualTo(before);
    }

    @Test
    void pushedBatchesAndFilesGiveTheSameChange() {
        insert(0, 5);
        long start = version.number();
        insert(5, 2);
        commit(change(version, 4, 5, "new"));
        commit(change(version, 0, 0, null));
        compact();

        TableChange fromInbox = store.change(start, version, inbox(pushed));
        TableChange mixed = store.change(start, version, inbox(pushed.subList(0, 2)));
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
        open(ALL_IN_FILES);
        IntStream.range(0, 8).forEach(i -> insert(i * 10, 10));
        checkpoint(null);
        Rewrite rewrite = maintenance.compact(version).orElseThrow();
        commit(change(version, 5, 24, null));
        Optional<Edit> stale = change(version, 70, 74, null);
        checkpoint(rewrite);
        commit(stale);
        assertThat(live()).hasSize(1);
        assertThat(rowIds()).hasSize(55);
        assertThat(store.rows(version).rows()).isEqualTo(55).isEqualTo(version.rows());
    }

    @Test
    void aTruncateSparesRowsThatItDidNotSee() {
        IntStream.range(0, 7).forEach(i -> insert(i, 1));
        Optional<Edit> truncate = store.truncate(version);
        insert(100, 3);
        compact();
        commit(truncate);
        assertThat(rowIds().keySet()).containsOnly(number(100), number(101), number(102));
    }

    @Test
    void aLargeBitmapLeavesTheManifestAndAMostlyDeletedFileIsRewritten() {
        insert(0, 200_000);
        commit(change(version, "%1$s %% 10 = 0", null));
        compact();
        commit(change(version, 1, 9000, null));

        assertThat(live().get(0).removedFile()).isNotNull();
        assertThat(live().get(0).removed().count()).isEqualTo(8100);
        assertThat(rowIds()).hasSize(171_900);

        commit(change(version, 0, 99_999, null));
        compact();

        assertThat(live().get(0).fragment().rows()).isEqualTo(90_000);
    }

    @Test
    void aLargeFileIsNotRewrittenForTheSakeOfSmallOnes() {
        insert(0, 10_000);
        Fragment large = live().get(0).fragment();

        for (int i = 0; i < 30; i++) {
            insert(10_000 + i * 10, 10);
            compact();
        }

        assertThat(live())
                .hasSizeLessThan(7)
                .first()
                .extracting(Slice::fragment)
                .isEqualTo(large);
    }

    @Test
    void largeFilesAreMergedInTheOrderOfTheirPositions() {
        IntStream.range(0, 7).forEach(i -> insert(i * 130_000, 130_000 - i % 2 * 100_000));
        compact();
        Plan.Scan scan = Plan.Scan.of(source, FIELDS).with(Plan.Scan.POSITION, "position");

        assertThat(live()).hasSize(1);
        assertThat(Lists.map(rows(version, w -> scan), row -> (BigDecimal) row.get(2)))
                .hasSize(610_000)
                .isSorted();
    }

    @Test
    void largeLikeFilesAreSplicedAndStillFoundPrunedAndDeletedFrom() {
        IntStream.range(0, 6).forEach(i -> insert(100_000 - i * 20_000, 15_000));
        Map<Object, Object> ids = rowIds();
        compact();

        DataFile concatenated = (DataFile) Iterables.getOnlyElement(live()).fragment();
        assertThat(concatenated.stores(Plan.Scan.POSITION)).isFalse();
        assertThat(concatenated.columns().get(1)).isEqualTo(new ColumnRange(StoredType.INT64, 0, 114_999, 0));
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

        assertThat(Lists.map(live(), Slice::rows)).containsExactly(15_000L, 14_999L, 90_000L);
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
        Slice concatenated = run(version, w -> {
            try (WriteAttempt attempt = store.folders().begin(table)) {
                Rewrite.Swap swap = new Compaction(w, store, attempt).merge(live());
                attempt.finish();
                return swap.result();
            }
        });
        List<List<Object>> rows = run(version, w -> {
            w.attach(source, store.source(w, RowSet.of(table, List.of(concatenated)), new ReadCounter()));
            return w.rows(scan);
        });

        assertThat(new RowGroupConcat(List.of(store.folder(table).resolve(((DataFile) concatenated.fragment()).name())))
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
                version,
                w -> store.insert(
                        w,
                        table,
                        fields,
                        Plan.Scan.of(w.attach(new SpoolSource(w, List.of(Spool.of(fields, given)))), fields))));

        assertThat(rows(version, w -> Plan.Scan.of(source, fields))).isEqualTo(given);
    }

    @Test
    void aScanSkipsFilesOutsideItsCondition() {
        open(ALL_IN_FILES);
        IntStream.range(0, 5).forEach(i -> insert(i * 10, 10));
        Plan.Scan scan = Plan.Scan.of(source, FIELDS);
        ReadCounter counter = new ReadCounter();
        List<List<Object>> rows = run(version, w -> {
            w.attach(source, store.source(w, store.rows(version), counter));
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
    void aMissingFileFailsTheRead() throws IOException {
        open(ALL_IN_FILES);
        insert(0, 5);
        insert(5, 5);
        Files.delete(root.resolve(table).resolve(((DataFile) live().get(0).fragment()).name()));
        open(ALL_IN_FILES);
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
}
