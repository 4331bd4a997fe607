package dev.firn.planner.inline;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.KeyTable;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.WindowPlace;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes one window call. */
final class Windowing {
    /** A frame that slides is folded afresh for each row, which takes its length times the rows. */
    private static final long MOST_FOLDED = 1 << 20;

    private final Expr.Aggregate call;
    private final Frame frame;
    private final List<ColumnVector> args;
    private final RowOrder order;
    private final RowOrder orderInFrame;
    private final VectorWriter result;
    private long folded;

    /** Of the places from the first up to the second. */
    private AggregationForm.@Nullable Fold fold;

    private int foldedFrom;
    private int foldedUntil;

    private Windowing(Expr.Windowed window, LazyRows input) {
        call = window.call();
        frame = Objects.requireNonNullElse(window.frame(), Frame.STANDARD);
        args = Evaluation.evaluate(call.args(), input);
        order = RowOrder.of(window.order(), input);
        orderInFrame = RowOrder.of(call.order(), input);
        result = new VectorWriter(call.type(), input.size());
    }

    /** DuckDB adds a frame's floats in a tree, which rounds in its own way. */
    static boolean supports(Expr.Windowed window) {
        Frame frame = Objects.requireNonNullElse(window.frame(), Frame.STANDARD);
        Expr.Aggregate call = window.call();
        boolean folds = call.function().javaForm() instanceof AggregationForm.Folding;
        boolean rounds = call.type().is(SqlType.Kind.FLOAT) && !(call.function() instanceof BasicAggregation);
        return !frame.measures() && (folds ? !rounds : call.order().isEmpty());
    }

    static ColumnVector compute(Expr.Windowed window, LazyRows input) {
        Windowing windowing = new Windowing(window, input);
        KeyTable partitions = new KeyTable(Evaluation.evaluate(window.partition(), input), input.size());
        for (int[] members : Grouping.members(partitions, input.size())) {
            windowing.partition(windowing.order.sorted(members));
        }
        return windowing.result.build();
    }

    private void partition(int[] rows) {
        fold = null;
        for (int from = 0, peerGroup = 0; from < rows.length; peerGroup++) {
            int until = from + 1;
            while (until < rows.length && order.compare(rows[from], rows[until]) == 0) {
                until++;
            }
            for (int place = from; place < until; place++) {
                boolean byRows = frame.unit() == Frame.Unit.ROWS;
                int start = edge(frame.start(), byRows ? place : from, rows.length);
                int end = edge(frame.end(), byRows ? place + 1 : until, rows.length);
                write(new WindowPlace(rows, place, peerGroup, from, until, start, Math.max(start, end)));
            }
            from = until;
        }
    }

    /** Where a bound lies, given where it would for CURRENT ROW. */
    private static int edge(Frame.Bound bound, int current, int size) {
        return switch (bound.side()) {
            case UNBOUNDED_PRECEDING -> 0;
            case PRECEDING -> Math.max(0, current - bound.offset().intValueExact());
            case CURRENT_ROW -> current;
            case FOLLOWING ->
                Math.min(size, Math.addExact(current, bound.offset().intValueExact()));
            case UNBOUNDED_FOLLOWING -> size;
        };
    }

    private void write(WindowPlace at) {
        AggregationForm form = requireNonNull(call.function().javaForm());
        if (form instanceof AggregationForm.Positional positional) {
            positional.write(args, at, result);
            return;
        }
        boolean grows = !call.distinct() && call.order().isEmpty();
        if (fold == null || at.frameFrom() != foldedFrom || (!grows && at.frameUntil() != foldedUntil)) {
            fold = ((AggregationForm.Folding) form).start(args, call.type());
            foldedFrom = at.frameFrom();
            foldedUntil = foldedFrom;
        }
        int[] more = Arrays.copyOfRange(at.partition(), foldedUntil, at.frameUntil());
        folded += more.length;
        if (folded > MOST_FOLDED) {
            throw BeyondInline.size();
        }
        for (int row : orderInFrame.sorted(call.distinct() ? distinct(more) : more)) {
            fold.add(row);
        }
        foldedUntil = at.frameUntil();
        fold.write(result, at.row());
    }

    private int[] distinct(int[] rows) {
        return LazyRows.composed(rows, new KeyTable(Lists.map(args, arg -> arg.take(rows)), rows.length).firstRows());
    }
}
