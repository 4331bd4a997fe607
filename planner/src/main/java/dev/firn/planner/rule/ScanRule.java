package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Optional;

/** A stored table, keyed by row id. Its change is netted on the columns read, so an update of others vanishes. */
public final class ScanRule implements Rule {
    private final Plan.Scan scan;

    public ScanRule(Plan.Scan scan) {
        this.scan = scan.with(Plan.Scan.ROW_ID, "row id");
    }

    @Override
    public List<Rule> inputs() {
        return List.of();
    }

    @Override
    public List<Column> columns() {
        return scan.columns();
    }

    @Override
    public List<Column> key() {
        return List.of(scan.column(Plan.Scan.ROW_ID));
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return scan;
    }

    @Override
    public Optional<Change> change(IncrementalRefresh round) {
        return round.steps()
                .inputChange(scan)
                .flatMap(change -> change.insertOnly()
                        ? Optional.of(change)
                        : round.settle(change).map(IncrementalRefresh.Settled::change));
    }

    @Override
    public Plan rows(IncrementalRefresh round, RefreshEnd moment, Restriction restriction) {
        Plan.Scan stored = round.steps().input(scan, moment);
        return round.isLarge(this) ? restriction.prune(stored) : stored;
    }

    @Override
    public Description describe() {
        return new Description("Scan " + ((Source.Table) scan.source()).name(), "Reads the table's change", "");
    }
}
