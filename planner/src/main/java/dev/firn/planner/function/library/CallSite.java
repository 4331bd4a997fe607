package dev.firn.planner.function.library;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.DatePart;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A call whose arguments match its function's signature, with what a rule needs to translate it. */
record CallSite(String name, CallContext context, Invocation invocation, List<Expr> args) {
    Settings settings() {
        return context.settings();
    }

    Expr arg(int index) {
        return args.get(index);
    }

    SqlType type(int index) {
        return args.get(index).type();
    }

    boolean is(int index, SqlType.Kind kind) {
        return has(index) && type(index).is(kind);
    }

    boolean has(int index) {
        return index < args.size();
    }

    List<Expr> from(int index) {
        return args.subList(index, args.size());
    }

    CallSite with(Expr... others) {
        return new CallSite(name, context, invocation, List.of(others));
    }

    /** An argument that decides the type or the translation, and so cannot vary. */
    int constantInt(int index, int least, int most) {
        return Literals.numberOf(Coercions.integer(settings(), arg(index)))
                .filter(value -> value.longValue() >= least && value.longValue() <= most)
                .orElseThrow(
                        () -> invalid("argument " + (index + 1) + " must be a constant from " + least + " to " + most))
                .intValue();
    }

    String constantText(int index) {
        return Literals.textOf(arg(index))
                .orElseThrow(() -> invalid("argument " + (index + 1) + " must be constant text"));
    }

    /** A constant argument that is one of the given words, in upper case. */
    String choice(int index, String... words) {
        String word = constantText(index).toUpperCase(Locale.ROOT);
        if (!List.of(words).contains(word)) {
            throw invalid(Values.quote(word) + " is not one of " + String.join(", ", words));
        }
        return word;
    }

    DatePart unit(int index) {
        return DatePart.unit(constantText(index));
    }

    SqlException invalid(String problem) {
        return Argument.invalid("Invalid arguments for function '" + name + "': " + problem + ".");
    }

    /** SQL that has no Java form. */
    Expr sqlOnly(String template, SqlType type) {
        return sql(template, type, null);
    }

    /** SQL, and the Java form that computes the same. */
    Expr sql(String template, SqlType type, @Nullable JavaForm form) {
        return Template.call(name, width -> template, form, type, args);
    }

    /** SQL over DuckDB's own times, whose result does not depend on their nanoseconds. */
    Expr sqlOverMicros(String template, SqlType type, JavaForm form) {
        return TimeTemplate.cutting(name, template, form, type, args);
    }

    Expr java(Kernel kernel, SqlType type) {
        return kernel.calledAs(name).call(settings(), type, args);
    }

    /** The template where the condition holds, and the kernel for all other rows. */
    Expr sqlWhen(String condition, String template, Kernel kernel, SqlType type) {
        return kernel.calledAs(name)
                .behind(
                        settings(),
                        type,
                        args,
                        (width, self) -> "(CASE WHEN " + condition + " THEN " + template + " ELSE " + self + " END)");
    }

    /** Another scalar function. */
    Expr call(String function, Expr... arguments) {
        return Functions.call(context, function, List.of(arguments));
    }

    Expr cast(Expr value, SqlType type) {
        return Casts.explicit(settings(), value, type);
    }

    Expr compare(Logic comparison, Expr left, Expr right) {
        return Operators.compare(settings(), comparison, left, right);
    }

    Expr iff(Expr condition, Expr then, Expr otherwise) {
        return Operators.choose(settings(), condition, then, otherwise);
    }

    /** The value where the condition holds, and otherwise NULL. */
    Expr onlyIf(Expr condition, Expr value) {
        return iff(condition, value, Literals.of(null));
    }

    Expr coalesce(Expr... values) {
        return Operators.coalesce(settings(), List.of(values));
    }

    /** An aggregate with this call's DISTINCT and OVER. */
    Expr aggregate(Aggregation function, SqlType type, Expr... arguments) {
        boolean distinct =
                invocation.distinct() && function != BasicAggregation.MIN && function != BasicAggregation.MAX;
        return over(new Expr.Aggregate(function, List.of(arguments), distinct, List.of(), type));
    }

    /** The aggregate over this call's window, if it has one. */
    Expr over(Expr.Aggregate aggregate) {
        Invocation.Over over = invocation.over();
        return over == null ? aggregate : new Expr.Windowed(aggregate, over.partition(), over.order(), over.frame());
    }
}
