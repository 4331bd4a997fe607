package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Optional;

/** A stored table, keyed by row id. Its change is netted on the columns read, so an update of others vanishes. */
public final class ScanRule extends Rule {
    private final Plan.Scan scan;

    /** The scan must read the row id. */
    public ScanRule(Plan.Scan scan) {
        super(List.of(), scan.columns(), List.of(scan.column(Plan.Scan.ROW_ID)));
        this.scan = scan;
    }

    @Override
    public Plan over(List<Plan> inputs) {
        return scan;
    }

    @Override
    public Optional<Change> change(IncrementalRefresh refresh) {
        return refresh.steps()
                .inputChange(scan)
                .flatMap(change -> change.disjoint()
                        ? Optional.of(change)
                        : refresh.materialize(change).map(IncrementalRefresh.MaterializedChange::change));
    }

    @Override
    public Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        Plan.Scan stored = refresh.steps().input(scan, end);
        return refresh.isLarge(this) ? restriction.prune(stored) : stored;
    }

    @Override
    public Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        Plan.Scan stored = refresh.steps().input(scan, end);
        return refresh.isLarge(this) ? lookup.in(refresh, stored) : stored;
    }

    @Override
    public Description describe() {
        return new Description("Scan " + ((Source.Table) scan.source()).name(), "Reads the table's change", "");
    }
}
