package dev.firn.planner.rule;

import dev.firn.planner.change.Equality;
import dev.firn.planner.change.HiddenTable;
import dev.firn.planner.change.IncrementalRefresh;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.change.RefreshEnd;
import dev.firn.planner.change.Restriction;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.TemporaryTable;
import java.util.List;
import java.util.Optional;

/** A rule that keeps its output in a hidden table, and brings the touched groups of it up to date. */
abstract class StatefulRule extends UnaryRule {
    final HiddenTable table;

    StatefulRule(Rule input, List<Column> columns, List<Column> key, HiddenTable table) {
        super(input, columns, key);
        this.table = table;
    }

    /** A restriction to the groups of these rows. */
    final Restriction groupsOf(IncrementalRefresh refresh, TemporaryTable rows) {
        return Restriction.matching(refresh, rows, Equality.on(table.groups()));
    }

    final String groupNames() {
        return table.groups().isEmpty() ? "" : " by " + Lists.join(", ", table.groups(), Column::name);
    }

    @Override
    public final Optional<HiddenTable> state() {
        return Optional.of(table);
    }

    @Override
    public final Plan rows(IncrementalRefresh refresh, RefreshEnd end, Restriction restriction) {
        return table.rows(refresh, this, end, restriction);
    }

    @Override
    public final Plan seek(IncrementalRefresh refresh, RefreshEnd end, KeyLookup lookup) {
        return table.seek(refresh, this, end, lookup);
    }
}
