package dev.firn.planner.function;

import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.value.JsonPath;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reading into a semi-structured value. */
public final class Paths {
    private static final Pattern SIMPLE_KEY = Pattern.compile("[\\p{L}\\p{N}_ $.@-]+");
    private static final Kernel GET = Kernel.strict("PATH", in -> {
        List<Object> steps = new ArrayList<>(in.size());
        for (int i = 1; i < in.size(); i++) {
            steps.add(in.node(i));
        }
        return JsonPath.follow(in.text(0), steps);
    });

    private Paths() {}

    /** {@code value:a.b[0]['c']}: each step is a key as text or an index, constant or not. */
    public static Expr follow(Settings settings, Expr value, List<Expr> steps) {
        if (!value.type().holdsJson() && !value.type().is(Kind.NULL)) {
            throw Argument.invalid(
                    "Invalid argument types for function 'GET': a path reads a VARIANT, OBJECT or ARRAY, not "
                            + value.type() + ". For JSON text, use PARSE_JSON.");
        }
        List<Expr> args = Lists.concat(List.of(value), Lists.map(steps, step -> step(settings, step)));
        Optional<String> path = nativePath(args.subList(1, args.size()));
        Expr found = GET.behind(
                settings,
                SqlType.VARIANT,
                args,
                (width, kernel) -> path.map(text -> "(CASE WHEN " + VariantSql.RESPELLED + " THEN " + kernel
                                + " ELSE CAST(json_extract($0, '" + text + "') AS VARCHAR) END)")
                        .orElse(kernel));
        return Recipe.noted(":", settings, args, found);
    }

    /** A computed index below 0 leads nowhere, but a constant one is a mistake. */
    private static Expr step(Settings settings, Expr step) {
        Literals.numberOf(step).filter(index -> index.signum() < 0).ifPresent(index -> {
            throw Values.invalid("Invalid extraction path '" + index + "': an array index cannot be negative");
        });
        return switch (step.type().kind()) {
            case NUMBER, FLOAT -> Coercions.integer(settings, step);
            case VARIANT -> step;
            default -> Coercions.text(settings, step);
        };
    }

    private static Optional<String> nativePath(List<Expr> steps) {
        StringBuilder path = new StringBuilder("$");
        for (Expr step : steps) {
            Optional<String> text = Literals.textOf(step)
                    .filter(SIMPLE_KEY.asMatchPredicate())
                    .map(key -> ".\"" + key + "\"")
                    .or(() -> Literals.numberOf(step).map(index -> "[" + index + "]"));
            if (text.isEmpty()) {
                return Optional.empty();
            }
            path.append(text.get());
        }
        return Optional.of(path.toString());
    }
}
