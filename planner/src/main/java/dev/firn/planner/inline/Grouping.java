package dev.firn.planner.inline;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.KeyTable;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** GROUP BY. */
final class Grouping {
    private Grouping() {}

    static LazyRows of(Plan.Aggregate aggregate, LazyRows input) {
        KeyTable groups = new KeyTable(Evaluation.evaluate(aggregate.keys(), input), input.size());
        int size = aggregate.keys().isEmpty() ? 1 : groups.size();
        LazyRows firsts = input.only(groups.firstRows());
        return LazyRows.of(size, column -> {
            for (Assignment call : aggregate.calls()) {
                if (call.column().equals(column)) {
                    return Vectors.as(fold((Expr.Aggregate) call.value(), input, groups, size), column.type());
                }
            }
            return aggregate.keys().contains(column) ? firsts.vector(column) : null;
        });
    }

    private static ColumnVector fold(Expr.Aggregate call, LazyRows input, KeyTable groups, int size) {
        AggregationForm.Folding form =
                (AggregationForm.Folding) requireNonNull(call.function().javaForm());
        List<ColumnVector> args = Evaluation.evaluate(call.args(), input);
        AggregationForm.Fold[] folds = new AggregationForm.Fold[size];
        for (int group = 0; group < size; group++) {
            folds[group] = form.start(args, call.type());
        }
        int[] rows = call.distinct() ? distinct(args, groups, input.size()) : Vectors.all(input.size());
        for (int row : RowOrder.of(call.order(), input).sorted(rows)) {
            folds[groups.group(row)].add(row);
        }
        VectorWriter result = new VectorWriter(call.type(), size);
        for (int group = 0; group < size; group++) {
            folds[group].write(result, group);
        }
        return result.build();
    }

    /** The first row of each group with each value of the arguments. */
    private static int[] distinct(List<ColumnVector> args, KeyTable groups, int rows) {
        long[] numbers = new long[rows];
        Arrays.setAll(numbers, groups::group);
        return new KeyTable(Lists.plus(args, new LongVector(SqlType.COUNT, numbers, null)), rows).firstRows();
    }

    /** The rows of each group, in order. */
    static int[][] members(KeyTable groups, int rows) {
        int[] counts = new int[groups.size()];
        for (int row = 0; row < rows; row++) {
            counts[groups.group(row)]++;
        }
        int[][] members = new int[counts.length][];
        Arrays.setAll(members, group -> new int[counts[group]]);
        for (int row = rows - 1; row >= 0; row--) {
            int group = groups.group(row);
            members[group][--counts[group]] = row;
        }
        return members;
    }
}
