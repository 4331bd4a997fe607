package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;

/**
 * Where the step of a recursion reads the CTE. Its rows are the stored ones of all rounds, and they never change, so the
 * step's change is what its other inputs do to those. To follow a change through a round, a refresh gives it other rows.
 */
public final class PreviousRoundRule extends Rule {
    final Rounds rounds;
    final HiddenTable table;

    /** The recursion's rows are stored in that part, in the order of the columns on which the step joins them. */
    public PreviousRoundRule(int part, Rounds rounds, List<Column> joinKeys) {
        super(List.of(), Lists.plus(rounds.columns(), rounds.ordinal()), rounds.key());
        this.rounds = rounds;
        table = new HiddenTable(part, rounds.key(), joinKeys);
    }

    /** The rule of one scan of the round, whose fields are the values and then the carried columns. */
    public Rule read(Plan.Scan scan) {
        return ProjectRule.of(
                this,
                Lists.zip(
                        scan.columns(),
                        scan.fields(),
                        (column, field) -> new Assignment(column, columns().get(field - 1))));
    }

    /** The rows are numbered once the recursion has ended, and the step's plan makes no use of their key. */
    @Override
    public Plan over(List<Plan> inputs) {
        List<Column> columns = rounds.columns();
        return Plans.padded(
                new Plan.Scan(new Source.PreviousRound(table.part()), columns, Lists.oneTo(columns.size())),
                List.of(rounds.ordinal()));
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return Optional.empty();
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return refresh.given(this).<Plan>map(TemporaryTable::scan).orElseGet(() -> {
            Plan.Scan stored = table.scan(refresh.steps().state(table.part()));
            return rounds.resumed(refresh.isLarge(this) ? restriction.prune(stored) : stored);
        });
    }

    @Override
    public Description describe() {
        return new Description("Previous round", "Reads the recursion's stored rows, then each round's change", "");
    }
}
