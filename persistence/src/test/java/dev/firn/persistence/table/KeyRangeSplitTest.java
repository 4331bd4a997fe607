package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyRangeSplitTest {
    private static final Tuning FILES_OF_100 = new Tuning(100, 1, 0, Width.NARROW, 0, 0);

    private final Map<Source, List<Slice>> files = new HashMap<>();

    @Test
    void aGroupingOfOrderedFilesIsCutSoThatEachKeyIsInOneSlice() {
        Plan.Scan scan = table(40, KeyRangeSplitTest::rising);
        List<Plan> slices = cut(grouped(scan));

        assertThat(Lists.map(slices, slice -> conditions(slice).get(0)))
                .containsExactly(
                        Logic.LESS.of(scan.column(1), key(800)),
                        between(scan, 800, 1600),
                        between(scan, 1600, 2400),
                        between(scan, 2400, 3200),
                        Logic.GREATER_OR_EQUAL.of(scan.column(1), key(3200)));
    }

    @Test
    void nullKeysGetASliceOfTheirOwn() {
        Plan.Scan scan = table(40, file -> range(file * 100, file * 100 + 99, file == 7 ? 1 : 0));
        List<Plan> slices = cut(grouped(scan));

        assertThat(slices).hasSize(6);
        assertThat(conditions(slices.get(5))).containsExactly(Logic.IS_NULL.of(scan.column(1)));
    }

    @Test
    void bothSidesOfAJoinAreCut() {
        assertThat(cut(joined(table(40, KeyRangeSplitTest::rising), table(30, KeyRangeSplitTest::rising))))
                .hasSize(5)
                .allMatch(slice -> conditions(slice).size() == 2);
    }

    @Test
    void aPlanStaysWholeIfItIsSmallOrStreamsOrAnInputIsScattered() {
        for (Plan plan : List.of(
                grouped(table(16, KeyRangeSplitTest::rising)),
                table(40, KeyRangeSplitTest::rising),
                grouped(table(40, file -> range(file, 4000, 0))),
                joined(table(40, KeyRangeSplitTest::rising), table(30, file -> range(0, 4000, 0))))) {
            assertThat(cut(plan)).containsExactly(plan);
        }
    }

    private List<Plan> cut(Plan plan) {
        return new KeyRangeSplit(files, FILES_OF_100).of(plan);
    }

    private Plan.Scan table(int count, IntFunction<ColumnRange> keys) {
        Source source = new Source.Scratch("t" + files.size());
        files.put(
                source,
                IntStream.range(0, count)
                        .mapToObj(i ->
                                Slice.from(new DataFile("f" + i, 100, 1, Map.of(1, keys.apply(i)), true), i * 100L))
                        .toList());
        return Plan.Scan.of(source, List.of(Field.of(1, "K", SqlType.COUNT)));
    }

    private static ColumnRange rising(int file) {
        return range(file * 100, file * 100 + 99, 0);
    }

    private static ColumnRange range(int min, int max, int nulls) {
        return new ColumnRange(StoredType.INT64, min, max, nulls);
    }

    private static Plan grouped(Plan.Scan scan) {
        return new Plan.Aggregate(scan, scan.columns(), List.of());
    }

    private static Plan joined(Plan.Scan left, Plan.Scan right) {
        return new Plan.Join(Plan.Join.Kind.INNER, left, right, Logic.EQUAL.of(left.column(1), right.column(1)));
    }

    private static List<Expr> conditions(Plan slice) {
        return Plans.operators(slice).stream()
                .filter(Plan.Filter.class::isInstance)
                .map(filter -> ((Plan.Filter) filter).condition())
                .toList();
    }

    private static Expr between(Plan.Scan scan, int from, int below) {
        return Logic.AND.of(
                Logic.GREATER_OR_EQUAL.of(scan.column(1), key(from)), Logic.LESS.of(scan.column(1), key(below)));
    }

    private static Expr key(int value) {
        return Expr.Literal.count(value);
    }
}
