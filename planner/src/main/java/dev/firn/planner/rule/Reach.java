package dev.firn.planner.rule;

import dev.firn.planner.change.Equality;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.TemporaryTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How far a changed row bears on the values of one window call. */
sealed interface Reach {

    /**
     * Asks for the stored rows that are removed or whose values may change, and for those from which these are computed.
     * The first lookup has a probe for each touched partition.
     *
     * @param partitions has the changed rows as its probes
     */
    List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions);

    /** The call's value after the change, for {@link MergedRows#with}. */
    Expr value(Expr.Windowed call, Column stored, MergedRows rows);

    /** The rows that are computed again, for EXPLAIN. */
    default String rows() {
        return "the neighbours of each changed row";
    }

    default String costlyWhen() {
        return "A frame holds many rows";
    }

    /** Any row may bear on any other. */
    record WholePartition() implements Reach {
        @Override
        public List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions) {
            return List.of(partitions);
        }

        @Override
        public Expr value(Expr.Windowed call, Column stored, MergedRows rows) {
            return rows.after(call);
        }
    }

    /**
     * A frame of so many rows around the current one, or of its peers. A removed row may use up another's limit, since it
     * is a probe too, and its own stretch goes on from there.
     */
    record Neighbours(List<SortKey> order, Frame.Unit unit, long preceding, long following) implements Reach {
        @Override
        public List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions) {
            long each = preceding + following;
            KeyLookup later = first(startingAt(partitions, order, true), each + 1, unit);
            return each == 0
                    ? List.of(later)
                    : List.of(later, first(startingAt(partitions, SortKey.reversed(order), false), each, unit));
        }

        @Override
        public Expr value(Expr.Windowed call, Column stored, MergedRows rows) {
            Frame frame =
                    new Frame(unit, bound(Frame.Side.PRECEDING, preceding), bound(Frame.Side.FOLLOWING, following));
            return Logic.CASE.of(greatest(rows.changed(), call, order, frame), rows.after(call), stored);
        }
    }

    /**
     * A RANGE with offsets.
     *
     * @param span at least the sum of both offsets, in the units of {@link Distances}
     */
    record ValueRange(SortKey order, BigDecimal span) implements Reach {
        @Override
        public List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions) {
            return List.of(partitions
                    .inOrder(List.of(SortKey.ascending(order.value())))
                    .from(List.of(Distances.plus(order.value(), span.negate())), true)
                    .until(List.of(Distances.plus(order.value(), span))));
        }

        @Override
        public Expr value(Expr.Windowed call, Column stored, MergedRows rows) {
            Expr seesChange = greatest(rows.changed(), call, call.order(), call.frame());
            return Logic.CASE.of(Logic.OR.of(rows.changed(), seesChange), rows.after(call), stored);
        }
    }

    /**
     * A frame from the partition's first row, which ends so many rows before or after the current one. The last row that
     * sees no change is the anchor: its stored value stands for all the rows that are not read.
     */
    record Suffix(List<SortKey> order, Frame.Unit unit, long preceding, long following) implements Reach {
        @Override
        public List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions) {
            Assignment place = Assignment.fresh(
                    "place", Expr.Windowed.rowNumber(Lists.map(partitions.key(), Equality::known), order));
            TemporaryTable earliest = refresh.steps()
                    .fill(new Plan.Filter(
                            new Plan.Window(partitions.probes(), List.of(place)),
                            Logic.EQUAL.of(place.column(), Expr.Literal.count(1))));
            KeyLookup probes = KeyLookup.of(earliest.scan(), earliest.rows(), partitions.key());
            return List.of(
                    startingAt(probes, order, true),
                    first(startingAt(probes, SortKey.reversed(order), false), preceding + following + 1, unit));
        }

        @Override
        public Expr value(Expr.Windowed call, Column stored, MergedRows rows) {
            Frame frame = new Frame(
                    unit, Frame.Bound.of(Frame.Side.UNBOUNDED_PRECEDING), bound(Frame.Side.FOLLOWING, following));
            Frame withNext =
                    new Frame(Frame.Unit.ROWS, Frame.Bound.of(Frame.Side.CURRENT_ROW), bound(Frame.Side.FOLLOWING, 1));
            Expr seesChange = greatest(rows.changed(), call, order, frame);
            Expr isAnchor = Logic.AND.of(Logic.NOT.of(seesChange), greatest(seesChange, call, order, withNext));
            UnaryOperator<Expr> atAnchor = value -> greatest(onlyIf(isAnchor, value), call, List.of(), null);
            Expr continued = Continuation.of(call.call()).orElseThrow().value(rows.after(call), stored, atAnchor);
            return Logic.CASE.of(seesChange, continued, stored);
        }

        @Override
        public String rows() {
            return "the rows from the first changed one on";
        }

        @Override
        public String costlyWhen() {
            return "A row changes early in a large partition";
        }
    }

    /**
     * The last value that is not NULL, in an order without ties. A changed value bears on the rows up to the next value,
     * and a changed NULL on no other row. A row that sees no change stands for all those before it.
     *
     * @param strict whether a row does not see its own value
     */
    record LastKnown(List<SortKey> order, Expr argument, boolean strict) implements Reach {
        @Override
        public List<KeyLookup> lookups(IncrementalRefresh refresh, KeyLookup partitions) {
            Expr known = Logic.notNull(argument);
            TemporaryTable values = refresh.steps().fill(new Plan.Filter(partitions.probes(), known));
            KeyLookup earlier = first(startingAt(partitions, SortKey.reversed(order), true), 2, Frame.Unit.ROWS);
            KeyLookup later = startingAt(KeyLookup.of(values.scan(), values.rows(), partitions.key()), order, false);
            return values.rows() == 0
                    ? List.of(earlier)
                    : List.of(earlier, first(later, 1, Frame.Unit.ROWS).where(known));
        }

        @Override
        public Expr value(Expr.Windowed call, Column stored, MergedRows rows) {
            Frame frame = new Frame(
                    Frame.Unit.ROWS,
                    Frame.Bound.of(Frame.Side.UNBOUNDED_PRECEDING),
                    bound(Frame.Side.PRECEDING, strict ? 1 : 0));
            Expr place = onlyIf(Logic.notNull(argument), Expr.Windowed.rowNumber(call.partition(), order));
            Expr seesChange = Logic.OR.of(
                    rows.changed(),
                    Logic.EQUAL.of(
                            greatest(place, call, order, frame),
                            greatest(onlyIf(rows.changed(), place), call, order, frame)));
            Expr given = Logic.CASE.of(seesChange, argument, Logic.COALESCE.of(argument, stored));
            Expr.Aggregate own = call.call();
            Expr.Aggregate filled = new Expr.Aggregate(
                    own.function(),
                    Lists.concat(
                            List.of(given), own.args().subList(1, own.args().size())),
                    false,
                    own.order(),
                    own.type());
            return Logic.CASE.of(
                    seesChange,
                    rows.after(new Expr.Windowed(filled, call.partition(), call.order(), call.frame())),
                    stored);
        }

        @Override
        public String rows() {
            return "the rows from each changed value up to the next value";
        }

        @Override
        public String costlyWhen() {
            return "Many rows lie between two values";
        }
    }

    private static KeyLookup startingAt(KeyLookup probes, List<SortKey> order, boolean included) {
        return probes.inOrder(order).from(Lists.map(order, SortKey::value), included);
    }

    private static KeyLookup first(KeyLookup lookup, long count, Frame.Unit unit) {
        return lookup.first(
                Expr.Literal.count(count), unit == Frame.Unit.ROWS ? KeyLookup.Unit.ROWS : KeyLookup.Unit.VALUES);
    }

    private static Frame.Bound bound(Frame.Side side, long rows) {
        return rows == 0 ? Frame.Bound.of(Frame.Side.CURRENT_ROW) : Frame.Bound.of(side, BigDecimal.valueOf(rows));
    }

    /** Over a frame in the call's partition, with the removed rows. */
    private static Expr greatest(Expr value, Expr.Windowed call, List<SortKey> order, @Nullable Frame frame) {
        return new Expr.Windowed(BasicAggregation.MAX.of(value.type(), value), call.partition(), order, frame);
    }

    private static Expr onlyIf(Expr condition, Expr value) {
        return Logic.CASE.of(condition, value, Expr.Literal.nullOf(value.type()));
    }
}
