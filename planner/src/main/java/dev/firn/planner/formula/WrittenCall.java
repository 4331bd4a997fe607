package dev.firn.planner.formula;

import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Paths;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A function, an operator or a cast with its arguments, as SQL has it before it is bound.
 *
 * @param settings none for a {@link Logic}, which converts nothing
 */
public record WrittenCall(String name, @Nullable Settings settings, List<Expr> args, SqlType type) {
    /** The call that an expression is, if that is known. */
    public static Optional<WrittenCall> of(Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return Optional.empty();
        }
        if (call.operation() instanceof Logic logic) {
            return Optional.of(new WrittenCall(logic.name(), null, call.args(), call.type()));
        }
        return Recipe.of(call)
                .map(recipe -> new WrittenCall(recipe.name(), recipe.settings(), recipe.args(), call.type()))
                .or(() -> LetBindings.isLet(call) ? of(LetBindings.inlined(call)) : Optional.empty());
    }

    public WrittenCall over(List<Expr> others) {
        return new WrittenCall(name, settings, others, type);
    }

    /** Whether an argument is computed only for some rows, which the arguments before it choose. */
    public boolean guards(int arg) {
        return settings == null
                ? arg > 0
                        && List.of(Logic.CASE, Logic.COALESCE, Logic.AND, Logic.OR)
                                .contains(Logic.valueOf(name))
                : !FailingValues.computesEveryArgument(name);
    }

    public Expr bound() {
        return settings == null
                ? new Expr.Call(Logic.valueOf(name), args, type)
                : Casts.explicit(settings, called(settings), type);
    }

    private Expr called(Settings under) {
        return switch (name) {
            case "CAST" -> args.get(0);
            case "TRY_CAST" -> Casts.attempt(under, args.get(0), type);
            case "NEGATE" -> Operators.negate(under, args.get(0));
            case "+", "-", "*", "/", "%" -> Operators.arithmetic(under, name, args.get(0), args.get(1));
            case "||" -> Operators.concat(under, args.get(0), args.get(1));
            case ":" -> Paths.follow(under, args.get(0), args.subList(1, args.size()));
            default -> Functions.call(CallContext.of(under), name, args);
        };
    }
}
