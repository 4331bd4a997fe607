package dev.firn.planner.formula;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An expression over a row's stored fields and the clock. It names functions and operators as SQL does, so it means the same
 * whatever becomes of the query, views and functions that it came from, and in a later release.
 *
 * @param text a field's id, a constant's value, or the name of a {@link Logic} or of what is called; none for NULL
 * @param settings those of a call
 */
public record Formula(
        Kind kind,
        SqlType type,
        @Nullable String text,
        @Nullable Settings settings,
        List<Formula> args) {
    public enum Kind {
        FIELD,
        CLOCK,
        CONSTANT,
        LOGIC,
        CALL
    }

    /** Nothing if some part of the expression has no such form, as a lambda has not. */
    public static Optional<Formula> of(Expr expr, Map<Column, Integer> fields) {
        if (expr instanceof Column column) {
            return Optional.of(leaf(Kind.FIELD, expr, String.valueOf(requireNonNull(fields.get(column)))));
        }
        if (expr instanceof Expr.Literal literal) {
            return Optional.of(leaf(Kind.CONSTANT, expr, spelled(literal.value())));
        }
        if (expr instanceof Expr.Now) {
            return Optional.of(leaf(Kind.CLOCK, expr, null));
        }
        return WrittenCall.of(expr).flatMap(call -> {
            List<Formula> args =
                    Lists.mapNonNull(call.args(), arg -> of(arg, fields).orElse(null));
            Kind kind = call.settings() == null ? Kind.LOGIC : Kind.CALL;
            return args.size() < call.args().size()
                    ? Optional.empty()
                    : Optional.of(new Formula(kind, call.type(), call.name(), call.settings(), args));
        });
    }

    private static Formula leaf(Kind kind, Expr expr, @Nullable String text) {
        return new Formula(kind, expr.type(), text, null, List.of());
    }

    /** The type of each field that it reads, by id. */
    public Map<Integer, SqlType> fields() {
        Map<Integer, SqlType> fields = new TreeMap<>();
        if (kind == Kind.FIELD) {
            fields.put(Integer.valueOf(requireNonNull(text)), type);
        }
        args.forEach(arg -> fields.putAll(arg.fields()));
        return fields;
    }

    /** The expression over a column for each field. */
    public Expr over(IntFunction<Column> columns) {
        return switch (kind) {
            case FIELD -> columns.apply(Integer.parseInt(requireNonNull(text)));
            case CLOCK -> Expr.Now.INSTANT;
            case CONSTANT -> new Expr.Literal(text == null ? null : value(text), type);
            case LOGIC, CALL ->
                new WrittenCall(requireNonNull(text), settings, Lists.map(args, arg -> arg.over(columns)), type)
                        .bound();
        };
    }

    private static @Nullable String spelled(@Nullable Object value) {
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : value == null ? null : value.toString();
    }

    private Object value(String spelled) {
        return switch (type.kind()) {
            case NUMBER -> new BigDecimal(spelled);
            case FLOAT -> Double.valueOf(spelled);
            case BOOLEAN -> Boolean.valueOf(spelled);
            case BINARY -> HexFormat.of().parseHex(spelled);
            case DATE -> LocalDate.parse(spelled);
            case TIME -> LocalTime.parse(spelled);
            case TIMESTAMP_NTZ -> LocalDateTime.parse(spelled);
            case TIMESTAMP_LTZ -> Instant.parse(spelled);
            case TIMESTAMP_TZ -> OffsetDateTime.parse(spelled);
            case NULL, TEXT, VARIANT, OBJECT, ARRAY -> spelled;
        };
    }
}
