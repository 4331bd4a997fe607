package dev.firn.runtime.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Steps;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Writes down the steps that the rules issue for one refresh, and runs none. Every input has changed, every step finds
 * rows, and no table is large enough to be pruned.
 */
final class RecordedSteps implements Steps {
    private final PlanText text = new PlanText();
    private final boolean insertOnly;
    private int temporaryTables;

    private RecordedSteps(boolean insertOnly) {
        this.insertOnly = insertOnly;
    }

    static String of(MaintainedQuery query, boolean insertOnly) {
        RecordedSteps steps = new RecordedSteps(insertOnly);
        new IncrementalRefresh(steps, Instant.EPOCH, Instant.EPOCH.plusSeconds(60))
                .change(query.root())
                .ifPresent(change -> steps.text.add(
                        change.insertOnly() ? "the change, which only inserts" : "the change", change.rows()));
        return steps.text.toString();
    }

    @Override
    public TemporaryTable fill(Plan plan) {
        String name = "t" + ++temporaryTables;
        text.add(name, plan);
        // Each is larger than the last, so that a rule which compares two sizes finds that rows were added.
        return new TemporaryTable(scan(name, plan.columns()), temporaryTables);
    }

    /** Only readings of the clock and counts are asked for, since nothing is pruned. Each is well above the last. */
    @Override
    public List<List<Object>> read(Plan plan) {
        text.add("read", plan);
        return List.of(Lists.generate(
                plan.columns().size(),
                i -> plan.columns().get(i).type().is(SqlType.Kind.NUMBER)
                        ? BigDecimal.TEN.pow(i)
                        : Instant.ofEpochSecond(i)));
    }

    @Override
    public Plan.Scan input(Plan.Scan scan, RefreshEnd end) {
        return scan(tableName(scan) + (end == RefreshEnd.BEFORE ? " before" : " after"), scan.columns());
    }

    @Override
    public Plan.Scan lookup(Plan.Scan scan, List<KeyLookup> lookups) {
        return scan;
    }

    @Override
    public Optional<Change> inputChange(Plan.Scan scan) {
        Column weight = Column.fresh("weight", SqlType.COUNT);
        return Optional.of(new Change(
                scan("change of " + tableName(scan), Lists.plus(scan.columns(), weight)), weight, insertOnly));
    }

    @Override
    public Source state(int part) {
        return new Source.Scratch("state " + part);
    }

    @Override
    public void update(int part, Optional<Plan> remove, Plan add, long atMost) {
        remove.ifPresent(rows -> text.add("remove from state " + part, rows));
        text.add("add to state " + part, add);
    }

    @Override
    public Source rebuild(int part, Plan rows) {
        throw new AssertionError("An incremental refresh rebuilt hidden table " + part);
    }

    @Override
    public boolean isLarge(Source.Table table) {
        return false;
    }

    @Override
    public boolean isLarge(int part) {
        return false;
    }

    private static String tableName(Plan.Scan scan) {
        return ((Source.Table) scan.source()).name().replaceFirst(".*\\.", "");
    }

    private static Plan.Scan scan(String name, List<Column> columns) {
        return new Plan.Scan(new Source.Scratch(name), columns, Collections.nCopies(columns.size(), 0));
    }
}
