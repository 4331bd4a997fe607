package dev.firn.planner.inline;

import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.JavaForm;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which parts of a plan the inline executor cannot compute. */
public final class JavaForms {
    private JavaForms() {}

    /** The functions and constructs of a plan that need DuckDB, by name. */
    public static List<String> missing(Plan plan) {
        Set<String> names = new LinkedHashSet<>();
        for (Plan operator : Plans.operators(plan)) {
            if (operator instanceof Plan.Recursive) {
                names.add(InlineExecutor.RECURSION);
            }
            Plans.expressions(operator).forEach(expr -> collect(expr, names));
        }
        return List.copyOf(names);
    }

    /** The same for one expression. */
    public static Set<String> missing(Expr expr) {
        Set<String> names = new LinkedHashSet<>(0);
        collect(expr, names);
        return names;
    }

    static boolean cover(Expr expr) {
        return expr instanceof Column || missing(expr).isEmpty();
    }

    static void require(Expr expr) {
        if (!cover(expr)) {
            throw new BeyondInline(missing(expr).iterator().next());
        }
    }

    private static void collect(Expr expr, Set<String> names) {
        if (expr instanceof Expr.Call call) {
            collect(call, names);
        } else if (expr instanceof Expr.Subquery) {
            names.add("a subquery");
        } else if (expr instanceof Expr.Aggregate || expr instanceof Expr.Windowed) {
            Expr.Aggregate call = expr instanceof Expr.Windowed window ? window.call() : (Expr.Aggregate) expr;
            if (call.function().javaForm() == null) {
                names.add(call.function().name());
            } else if (expr instanceof Expr.Windowed window && !Windowing.supports(window)) {
                names.add(call.function().name() + " over this frame");
            }
            Exprs.children(expr).forEach(child -> collect(child, names));
        }
    }

    private static void collect(Expr.Call call, Set<String> names) {
        Operation operation = call.operation();
        JavaForm form = operation.javaForm();
        boolean builtIn = operation instanceof Logic
                || operation instanceof RangeHint
                || operation.isLambdaPart()
                || LetBindings.isLet(call);
        if (form == null && !builtIn) {
            names.add(operation.name());
            return;
        }
        for (Expr arg : form == null ? call.args() : form.operands(call.args())) {
            collect(arg, names);
        }
    }
}
