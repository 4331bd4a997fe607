package dev.firn.planner.function.library;

import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One function: its names, the first being the main one, what it takes, what it does, and how it becomes an expression. */
public record FunctionEntry(
        List<String> names, Kind kind, Signature signature, String description, Set<Trait> traits, Rule rule)
        implements Builtin {
    /** Types a call and translates it. */
    @FunctionalInterface
    interface Rule {
        Expr apply(CallSite call);
    }

    public enum Trait {
        /** Two calls with equal arguments can differ. */
        VOLATILE,
        /** Reads the clock. */
        CLOCK,
        DISTINCT,
        WITHIN_GROUP,
        IGNORE_NULLS,
        /** A star stands for the columns' values. */
        STAR,
        /** A star stands for each column's name and value. */
        NAMED_STAR,
        /** A bare star stands for the row, and so for no argument. */
        ROW_STAR
    }

    @Override
    public boolean takesDatePartAt(int index) {
        return signature.has(index, Signature.Type.PART);
    }

    @Override
    public Expr apply(CallContext context, Invocation invocation) {
        String name = names.get(0);
        require(!invocation.distinct() || traits.contains(Trait.DISTINCT), "takes no DISTINCT");
        require(invocation.withinGroup().isEmpty() || traits.contains(Trait.WITHIN_GROUP), "takes no WITHIN GROUP");
        require(!invocation.ignoreNulls() || traits.contains(Trait.IGNORE_NULLS), "takes no IGNORE NULLS");
        require(invocation.over() == null || kind != Kind.SCALAR, "is not a window function, and takes no OVER");
        require(invocation.over() != null || kind != Kind.WINDOW, "is a window function, and needs OVER (...)");
        List<Argument> arguments =
                invocation.arguments().stream().flatMap(this::expand).toList();
        Expr result = rule.apply(
                new CallSite(name, context, invocation, signature.match(name, context.settings(), arguments)));
        List<Expr> values = Lists.mapNonNull(
                arguments,
                argument -> argument instanceof Argument.Value given && given.name() == null ? given.value() : null);
        return kind == Kind.SCALAR && values.size() == arguments.size()
                ? Recipe.noted(name, context.settings(), values, result)
                : result;
    }

    private Stream<Argument> expand(Argument argument) {
        if (!(argument instanceof Argument.Star star)) {
            return Stream.of(argument);
        }
        if (traits.contains(Trait.NAMED_STAR)) {
            return Lists.zip(
                            star.names(),
                            star.values(),
                            (name, value) -> List.of(Argument.of(Literals.text(name)), Argument.of(value)))
                    .stream()
                    .flatMap(List::stream);
        }
        require(traits.contains(Trait.STAR), "takes no *");
        return star.bare() && traits.contains(Trait.ROW_STAR)
                ? Stream.empty()
                : star.values().stream().map(Argument::of);
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw Argument.invalid(names.get(0) + " " + otherwise + ".");
        }
    }
}
