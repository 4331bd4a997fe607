package dev.firn.planner.function.library;

import com.google.common.base.Splitter;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a function, written as in {@code text subject, int start = 1, text pad?, any more...}: each a type and
 * a name, then a default, a question mark if it may be left out, or dots if it may come any number of times.
 */
public record Signature(List<Parameter> parameters) {
    /** What an argument is converted to. */
    public enum Type {
        ANY,
        TEXT,
        /** Text or binary. */
        STRING,
        BINARY,
        /** A whole number of 64 bits. */
        INT,
        /** NUMBER or FLOAT. */
        NUMBER,
        FLOAT,
        BOOLEAN,
        /** A date, time or timestamp. */
        TEMPORAL,
        /** A date or timestamp. */
        DATETIME,
        DATE,
        VARIANT,
        ARRAY,
        OBJECT,
        /** A date part, quoted or bare. */
        PART,
        LAMBDA
    }

    public record Parameter(
            Type type, String name, @Nullable String fallback, boolean optional, boolean repeats) {
        static Parameter parse(String text) {
            int blank = text.indexOf(' ');
            int equals = text.indexOf(" = ");
            String name = text.substring(blank + 1, equals < 0 ? text.length() : equals);
            boolean repeats = name.endsWith("...");
            return new Parameter(
                    Type.valueOf(text.substring(0, blank).toUpperCase(Locale.ROOT)),
                    name.replace("?", "").replace("...", ""),
                    equals < 0 ? null : text.substring(equals + 3),
                    equals >= 0 || repeats || name.endsWith("?"),
                    repeats);
        }

        @Override
        public String toString() {
            String text = name + (fallback == null ? "" : " = " + fallback) + (repeats ? ", ..." : "");
            return optional ? "[" + text + "]" : text;
        }
    }

    static Signature parse(String text) {
        return new Signature(Lists.map(Splitter.on(", ").omitEmptyStrings().splitToList(text), Parameter::parse));
    }

    boolean has(int index, Type type) {
        return index < parameters.size() && parameters.get(index).type == type;
    }

    /** The arguments by place, converted, with defaults filled in. A lambda is left out. */
    List<Expr> match(String function, Settings settings, List<Argument> arguments) {
        List<@Nullable Argument> placed = place(function, arguments);
        List<Expr> values = new ArrayList<>();
        for (int i = 0; i < Math.max(placed.size(), parameters.size()); i++) {
            Parameter parameter = parameters.get(Math.min(i, parameters.size() - 1));
            Argument argument = i < placed.size() ? placed.get(i) : null;
            if (argument == null && parameter.fallback != null) {
                argument = Argument.of(constant(parameter.fallback));
            }
            if (argument == null) {
                if (!parameter.optional || i < placed.size()) {
                    throw misuse(
                            function,
                            "Not enough arguments for function '" + function + "': " + parameter.name + " is missing.");
                }
            } else if ((argument instanceof Argument.Lambda) != (parameter.type == Type.LAMBDA)) {
                throw misuse(
                        function,
                        "Argument " + (i + 1) + " of " + function
                                + (parameter.type == Type.LAMBDA ? " must" : " cannot") + " be a lambda.");
            } else if (argument instanceof Argument.Value value) {
                values.add(convert(function, settings, parameter, value.value()));
            }
        }
        return values;
    }

    private List<@Nullable Argument> place(String function, List<Argument> arguments) {
        List<@Nullable Argument> placed = new ArrayList<>();
        for (Argument argument : arguments) {
            String name = argument instanceof Argument.Value value ? value.name() : null;
            int index = name == null
                    ? placed.size()
                    : Lists.map(parameters, Parameter::name).indexOf(name.toLowerCase(Locale.ROOT));
            if (index < 0 || (index < placed.size() && placed.get(index) != null)) {
                throw misuse(
                        function, "Function '" + function + "' has no argument " + name + ", or is given it twice.");
            }
            while (placed.size() <= index) {
                placed.add(null);
            }
            placed.set(index, argument);
        }
        if (placed.size() > parameters.size() && parameters.stream().noneMatch(Parameter::repeats)) {
            throw misuse(function, "Too many arguments for function '" + function + "': got " + placed.size() + ".");
        }
        return placed;
    }

    private static Expr constant(String text) {
        return text.startsWith("'")
                ? Literals.text(text.substring(1, text.length() - 1))
                : text.equals("TRUE") ? Expr.TRUE : text.equals("FALSE") ? Expr.FALSE : Literals.number(text);
    }

    private Expr convert(String function, Settings settings, Parameter parameter, Expr value) {
        try {
            return switch (parameter.type) {
                case ANY, LAMBDA -> value;
                case TEXT, PART -> Coercions.text(settings, value);
                case STRING -> value.type().is(Kind.BINARY) ? value : Coercions.text(settings, value);
                case BINARY -> Casts.implicit(settings, value, SqlType.BINARY);
                case INT -> Coercions.integer(settings, value);
                case NUMBER -> Coercions.numeric(settings, value);
                case FLOAT -> Casts.implicit(settings, value, SqlType.FLOAT);
                case BOOLEAN -> Operators.condition(settings, value);
                case TEMPORAL, DATETIME -> temporal(settings, value, parameter.type == Type.TEMPORAL);
                case DATE -> Casts.implicit(settings, value, SqlType.DATE);
                case VARIANT -> Casts.explicit(settings, value, SqlType.VARIANT);
                case ARRAY -> container(settings, value, SqlType.ARRAY);
                case OBJECT -> container(settings, value, SqlType.OBJECT);
            };
        } catch (SqlException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_ARGUMENTS,
                    "Invalid argument types for function '" + function + "': " + parameter.name + " cannot be "
                            + value.type() + "; it takes "
                            + parameter.type.name().toLowerCase(Locale.ROOT) + " values.");
        }
    }

    private static Expr temporal(Settings settings, Expr value, boolean timeToo) {
        boolean refused = value.type().is(Kind.NUMBER) || (value.type().is(Kind.TIME) && !timeToo);
        if (refused) {
            throw new SqlException(ErrorCode.TYPE_MISMATCH, "It is not a date.");
        }
        return Coercions.temporal(settings, value);
    }

    /** A VARIANT of another kind counts as NULL. */
    private static Expr container(Settings settings, Expr value, SqlType type) {
        return value.type().is(Kind.VARIANT) ? VariantFunctions.as(value, type) : Casts.implicit(settings, value, type);
    }

    private SqlException misuse(String function, String problem) {
        return Argument.invalid(problem + " Write " + function + this + ".");
    }

    @Override
    public String toString() {
        return parameters.stream().map(Parameter::toString).collect(Collectors.joining(", ", "(", ")"));
    }
}
