package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.change.Origin;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Cuts a large join or grouping into ranges of a key that its inputs' files are ordered by. Each range fits in memory,
 * where the whole would spill several times its size and come out in no order that prunes.
 */
public record KeyRangeSplit(Map<Source, List<Slice>> files, long fileRows) {
    private static final int FILES_A_SLICE = 8;

    /** Files at the edge of a range are handed to two slices. More than this in one means that the key is scattered. */
    private static final int MOST_FILES_A_SLICE = 2 * FILES_A_SLICE;

    /** @param files of every source that a plan may be cut over */
    public KeyRangeSplit(Map<Source, List<Slice>> files, Tuning tuning) {
        this(files, (long) tuning.rowGroupRows() * tuning.rowGroupsPerFile());
    }

    /** Splits a deterministic plan into plans that together give its rows. Returns it whole if splitting gains nothing. */
    public List<Plan> of(Plan plan) {
        List<Plan.Scan> scans = Plans.scans(plan);
        if (!scans.stream().map(Plan.Scan::source).allMatch(files::containsKey)) {
            return List.of(plan);
        }
        List<Plan.Scan> large = Lists.filter(scans, scan -> rows(scan) > fileRows);
        boolean holdsRows =
                large.size() > 1 || Plans.operators(plan).stream().anyMatch(Plan.Aggregate.class::isInstance);
        if (!holdsRows || large.stream().noneMatch(scan -> rows(scan) > MOST_FILES_A_SLICE * fileRows)) {
            return List.of(plan);
        }
        return plan.columns().stream()
                .flatMap(key -> cut(plan, key, large).stream())
                .findFirst()
                .orElse(List.of(plan));
    }

    private Optional<List<Plan>> cut(Plan plan, Column key, List<Plan.Scan> large) {
        List<Origin> origins = Lists.filter(Origin.of(plan, key), origin -> large.contains(origin.scan()));
        // A scan that the plan reads twice may be wanted whole in one of the places.
        if (!ValueOrder.covers(key.type())
                || origins.size() != large.size()
                || Set.copyOf(Lists.map(origins, Origin::scan)).size() != large.size()) {
            return Optional.empty();
        }
        List<Expr> bounds = bounds(origins.stream()
                .max(Comparator.comparingLong(origin -> rows(origin.scan())))
                .orElseThrow());
        List<UnaryOperator<Expr>> ranges = ranges(bounds);
        if (origins.size() == 1 && rowsMeeting(origins.get(0), Logic.IS_NULL::of) > 0) {
            ranges.add(Logic.IS_NULL::of);
        }
        boolean ordered = origins.stream()
                .allMatch(origin ->
                        ranges.stream().allMatch(range -> rowsMeeting(origin, range) <= MOST_FILES_A_SLICE * fileRows));
        return ordered ? Optional.of(Lists.map(ranges, range -> within(plan, origins, range))) : Optional.empty();
    }

    private static Plan within(Plan plan, List<Origin> origins, UnaryOperator<Expr> range) {
        return Plans.rewrite(
                plan,
                operator -> origins.stream()
                        .filter(origin -> origin.scan().equals(operator))
                        .<Plan>map(origin -> new Plan.Filter(operator, range.apply(origin.column())))
                        .findFirst()
                        .orElse(operator));
    }

    /** Rising values, with about a slice of rows between each and the next. */
    private List<Expr> bounds(Origin origin) {
        Map<Object, Long> starting = new TreeMap<>(ValueOrder::compare);
        for (Slice live : files(origin.scan())) {
            new Pruning(origin.scan(), live)
                    .least(origin.column())
                    .ifPresent(least -> starting.merge(least, live.rows(), Long::sum));
        }
        List<Expr> bounds = new ArrayList<>();
        long rows = 0;
        for (Map.Entry<Object, Long> start : starting.entrySet()) {
            if (rows >= FILES_A_SLICE * fileRows) {
                bounds.add(new Expr.Literal(start.getKey(), origin.column().type()));
                rows = 0;
            }
            rows += start.getValue();
        }
        return bounds;
    }

    /** Filters such that every value but NULL passes exactly one. */
    private static List<UnaryOperator<Expr>> ranges(List<Expr> bounds) {
        List<UnaryOperator<Expr>> ranges = new ArrayList<>();
        for (int i = 0; i <= bounds.size(); i++) {
            int slice = i;
            ranges.add(key -> Logic.all(List.of(
                    slice == 0 ? Expr.TRUE : Logic.GREATER_OR_EQUAL.of(key, bounds.get(slice - 1)),
                    slice == bounds.size() ? Expr.TRUE : Logic.LESS.of(key, bounds.get(slice)))));
        }
        return ranges;
    }

    private long rowsMeeting(Origin origin, UnaryOperator<Expr> range) {
        Expr condition = range.apply(origin.column());
        return files(origin.scan()).stream()
                .filter(live -> new Pruning(origin.scan(), live).mayHold(condition))
                .mapToLong(Slice::rows)
                .sum();
    }

    private long rows(Plan.Scan scan) {
        return Lists.sum(files(scan), Slice::rows);
    }

    private List<Slice> files(Plan.Scan scan) {
        return files.getOrDefault(scan.source(), List.of());
    }
}
