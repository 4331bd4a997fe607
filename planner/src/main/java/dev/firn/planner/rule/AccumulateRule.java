package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Rule;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * GROUP BY whose calls all have {@link Accumulator}s, or that has none, which is DISTINCT. The change is merged into the
 * stored rows, and a count of rows tells when a group is empty. The input is read only for the rows next to an extreme that
 * left, or to a percentile.
 */
public final class AccumulateRule extends StatefulRule {
    private static final InternalOperation BELOW_ZERO = new InternalOperation(
            "broken count",
            Sql.raise(ErrorCode.ROW_ID_CHECK, Sql.text("More rows left a group than it had.")),
            JavaForm.FAILING);

    private final Rule searched;
    private final List<Column> groups;
    private final List<Accumulator> accumulators;
    private final List<SearchingAccumulator> searching;
    private final List<Assignment> overRows;

    /** Counts a group's rows. */
    private final Column size;

    private AccumulateRule(
            int part, Rule input, Rule searched, List<Column> groups, List<Column> outputs, Accumulators chosen) {
        super(
                input,
                outputs,
                groups,
                new HiddenTable(part, Lists.concat(groups, Lists.flatMap(chosen.all(), Accumulator::columns)), groups));
        this.searched = searched;
        this.groups = groups;
        accumulators = chosen.all();
        searching = Lists.ofType(accumulators, SearchingAccumulator.class);
        overRows = Lists.flatMap(accumulators, Accumulator::overRows);
        size = chosen.count(List.of());
    }

    public static boolean canKeep(Expr.Aggregate call) {
        return Accumulators.canKeep(call);
    }

    /** It {@link #canKeep} each call, and none has DISTINCT. */
    public static Rule of(int part, Rule input, List<Column> groups, List<Assignment> calls) {
        return of(part, input, input, groups, calls);
    }

    /**
     * A rule for calls that can all be accumulated.
     *
     * @param searched has those rows of the input that an extreme or a percentile counts. For a percentile, the input must
     *     have its key
     */
    public static Rule of(int part, Rule input, Rule searched, List<Column> groups, List<Assignment> calls) {
        List<Column> outputs = Lists.concat(groups, Lists.map(calls, Assignment::column));
        return new AccumulateRule(
                part, input, searched, groups, outputs, new Accumulators(calls, Lists.minus(searched.key(), groups)));
    }

    @Override
    Plan over(Plan rows) {
        return new Plan.Aggregate(rows, groups, overRows);
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        // A percentile reads the change twice.
        Optional<Change> incoming = has(PercentilePivot.class)
                ? refresh.materializedChange(input).map(IncrementalRefresh.MaterializedChange::change)
                : refresh.change(input);
        return incoming.flatMap(change -> {
            Plan summed = new Plan.Aggregate(
                    change.rows(), groups, Lists.flatMap(accumulators, some -> some.overChange(change)));
            Expr matters = change.insertOnly() && !groups.isEmpty()
                    ? Expr.TRUE
                    : Logic.any(Lists.map(accumulators, some -> some.matters(change)));
            TemporaryTable delta = refresh.steps().fill(Plans.filter(summed, matters));
            if (delta.rows() == 0) {
                return Optional.empty();
            }
            TemporaryTable old = table.touched(refresh, groupsOf(refresh, delta));
            TemporaryTable updated = old.rows() == 0 && change.insertOnly()
                    ? delta
                    : completed(refresh, refresh.steps().fill(merge(old.scan(), delta.scan(), change)), change);
            table.overwrite(refresh, old, updated);
            return difference(old, updated, change.insertOnly());
        });
    }

    private Plan merge(Plan old, Plan delta, Change change) {
        List<Plan> branches = Lists.concat(
                List.of(Plans.select(old, table.columns()), delta),
                Lists.flatMap(accumulators, some -> some.notes(old, change, groups)));
        List<Column> columns = Lists.distinct(Lists.flatMap(branches, Plan::columns));
        Plan all = KeyJoins.union(
                columns, Lists.map(branches, branch -> Plans.padded(branch, Lists.minus(columns, branch.columns()))));
        List<Assignment> calls = new ArrayList<>();
        List<Assignment> settled = new ArrayList<>(Lists.map(groups, Assignment::keep));
        for (Accumulator accumulator : accumulators) {
            for (Assignment call : accumulator.merged(change)) {
                calls.add(call);
                settled.add(new Assignment(call.column(), accumulator.settled(call.column())));
            }
        }
        Expr stays = Logic.CASE.of(
                Logic.LESS.of(size, Expr.Literal.count(0)),
                BELOW_ZERO.of(SqlType.BOOLEAN),
                groups.isEmpty() ? Expr.TRUE : Accumulator.isPositive(size));
        return new Plan.Project(new Plan.Filter(new Plan.Aggregate(all, groups, calls), stays), settled);
    }

    private TemporaryTable completed(IncrementalRefresh refresh, TemporaryTable merged, Change change) {
        GroupSearches searches = new GroupSearches(refresh, groups, merged, size, searching, change);
        if (searches.isEmpty()) {
            return merged;
        }
        if (!searches.groupsAreSmall()) {
            return refresh.steps().fill(Plans.select(searches.completed(searched), table.columns()));
        }
        TemporaryTable incomplete = refresh.steps().fill(searches.incomplete());
        Plan reread = over(groupsOf(refresh, incomplete).rowsOf(input, refresh, RefreshEnd.AFTER));
        Plan others = KeyJoins.anti(merged.scan(), incomplete.scan(), groups);
        return refresh.steps().fill(KeyJoins.union(table.columns(), List.of(others, reread)));
    }

    /**
     * Each touched group is deleted and inserted again. Under DISTINCT, only values that appear or disappear change.
     */
    private Optional<Change> difference(TemporaryTable old, TemporaryTable fresh, boolean onlyGrew) {
        List<Change> sides = new ArrayList<>();
        boolean compared = isDistinct() && old.rows() > 0 && fresh.rows() > 0;
        if (old.rows() > 0 && !(compared && onlyGrew)) {
            sides.add(Change.of(compared ? KeyJoins.anti(old.scan(), fresh.scan(), groups) : old.scan(), -1));
        }
        if (fresh.rows() > (compared && onlyGrew ? old.rows() : 0)) {
            sides.add(Change.of(compared ? KeyJoins.anti(fresh.scan(), old.scan(), groups) : fresh.scan(), 1));
        }
        return Change.union(columns(), sides);
    }

    private boolean isDistinct() {
        return columns().size() == groups.size();
    }

    private boolean has(Class<? extends SearchingAccumulator> kind) {
        return searching.stream().anyMatch(kind::isInstance);
    }

    @Override
    public Description describe() {
        boolean distinct = isDistinct();
        String cause = has(PercentilePivot.class) ? "A percentile moves" : "A least or greatest value leaves";
        return new Description(
                (distinct ? "Distinct" : "Aggregate") + groupNames(),
                distinct ? "Keeps a count for each value" : "Adds the change to stored accumulators",
                searching.isEmpty()
                        ? ""
                        : cause + " and no index has the values in order, which reads "
                                + (groups.isEmpty() ? "the whole input" : "its group") + " again");
    }
}
