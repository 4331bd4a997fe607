package dev.firn.planner.bind.query;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Relation;

/** Binds DYNAMIC_TABLE_REFRESH_BOUNDARY(name): the named relation, with the dynamic tables beneath it marked. */
final class RefreshBoundary {
    static final String NAME = "DYNAMIC_TABLE_REFRESH_BOUNDARY";

    private RefreshBoundary() {}

    static BoundRelation bind(Environment environment, Expression.Call call) {
        if (call.arguments().size() != 1 || !(call.arguments().get(0).value() instanceof Expression.Reference inner)) {
            throw BindErrors.invalid(
                    NAME + " takes the name of one table, view or common table expression.", call.position());
        }
        BoundRelation rows = new TableBinder(environment).read(new Relation.Table(inner.name(), null));
        Catalog catalog = environment.catalog();
        Plan marked = Plans.rewrite(
                rows.plan(),
                operator -> operator instanceof Plan.Scan scan
                                && scan.source() instanceof Source.Table table
                                && catalog.byId(table.id())
                                        .filter(found -> found.kind() == ObjectKind.DYNAMIC_TABLE)
                                        .isPresent()
                        ? new Plan.Scan(
                                new Source.Table(table.id(), table.name(), table.asOf(), true),
                                scan.columns(),
                                scan.fields())
                        : operator);
        return new BoundRelation(marked, rows.scope());
    }
}
