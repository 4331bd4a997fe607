package dev.firn.planner.bind;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.query.BindErrors;
import dev.firn.planner.bind.query.Environment;
import dev.firn.planner.bind.query.ExpressionBinder;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import java.util.ArrayList;
import java.util.List;

/** Binds the INTO clauses of an INSERT ALL or INSERT FIRST. Each reads the rows of the query, which are computed once. */
final class InsertRouting {
    private final Environment environment;
    private final Plan rows;
    private final ExpressionBinder expressions;

    InsertRouting(Environment environment, Plan rows) {
        this.environment = environment;
        this.rows = rows;
        expressions = ExpressionBinder.over(Scope.of(List.of(), rows.columns()), environment);
    }

    List<BoundInsert> bind(MultiTableInsert statement) {
        List<BoundInsert> inserts = new ArrayList<>();
        List<Expr> passedOver = new ArrayList<>();
        for (MultiTableInsert.Branch branch : statement.branches()) {
            Expr holds = expressions.condition(branch.condition());
            if (Exprs.isVolatile(holds)) {
                throw BindErrors.unsupported(
                        "A WHEN cannot draw a random value. Select it in the query.",
                        branch.condition().position());
            }
            Expr taken = statement.first() ? Logic.CASE.of(Logic.all(passedOver), holds, Expr.FALSE) : holds;
            branch.targets().forEach(into -> inserts.add(into(into, taken)));
            passedOver.add(Logic.NOT.of(Logic.COALESCE.of(holds, Expr.FALSE)));
        }
        statement.otherwise().forEach(into -> inserts.add(into(into, Logic.all(passedOver))));
        return inserts;
    }

    private BoundInsert into(MultiTableInsert.Into into, Expr condition) {
        WriteTarget target = new WriteTarget(environment, environment.names().writable(into.table()));
        List<Field> given = target.fields(into.columns());
        Plan chosen = Plans.filter(rows, condition);
        Plan fitted = BindErrors.at(
                into.table().position(),
                () -> into.values().isEmpty()
                        ? target.fit(given, chosen)
                        : target.fit(given, chosen, into.values(), expressions));
        return new BoundInsert(
                target.table(),
                PlanCopy.withDistinctSubqueries(
                        environment.limits().copy(fitted).plan()));
    }
}
