package dev.firn.planner.function.emit;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The function or operator that an expression was made by, with its arguments. A call becomes any number of templates, and
 * the outermost keeps this, so that the call can be found again after rewrites have replaced its arguments.
 */
public record Recipe(String name, Settings settings, List<Expr> args, Expr result) {
    /** The result, which remembers how it was made if it can. */
    public static Expr noted(String name, Settings settings, List<Expr> args, Expr result) {
        return result instanceof Expr.Call call
                        && call.operation() instanceof Template template
                        && !args.contains(result)
                ? new Expr.Call(template.madeBy(new Recipe(name, settings, args, result)), call.args(), call.type())
                : result;
    }

    /** How an expression is made from its present arguments, if that is known. */
    public static Optional<Recipe> of(Expr expr) {
        return expr instanceof Expr.Call call && call.operation() instanceof Template template
                ? Optional.ofNullable(template.recipe()).flatMap(recipe -> recipe.fittedTo(expr))
                : Optional.empty();
    }

    private Optional<Recipe> fittedTo(Expr expr) {
        Map<Expr, Expr> present = new HashMap<>();
        if (!matches(result, expr, present)
                || !args.stream().allMatch(arg -> present.containsKey(arg) || Exprs.isConstant(arg))) {
            return Optional.empty();
        }
        return Optional.of(new Recipe(name, settings, Lists.map(args, arg -> present.getOrDefault(arg, arg)), expr));
    }

    private boolean matches(Expr then, Expr now, Map<Expr, Expr> present) {
        if (!(then instanceof Expr.Literal) && args.contains(then)) {
            return present.computeIfAbsent(then, arg -> now).equals(now);
        }
        if (then instanceof Expr.Call first && now instanceof Expr.Call second) {
            return first.operation().equals(second.operation())
                    && first.args().size() == second.args().size()
                    && IntStream.range(0, first.args().size())
                            .allMatch(i ->
                                    matches(first.args().get(i), second.args().get(i), present));
        }
        return then.equals(now);
    }
}
