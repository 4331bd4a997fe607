package dev.firn.planner.function;

import com.google.common.base.CharMatcher;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.value.Conversions;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conversions. Each gives an expression of exactly the target type, and a literal for a literal. */
public final class Casts {
    private static final Kernel.Body CONVERT =
            in -> Conversions.convert(in.get(0), in.types().get(0), in.result(), in.settings());
    private static final CharMatcher IN_NUMBER = CharMatcher.anyOf("0123456789.eE+-")
            .or(CharMatcher.inRange('\0', ' '))
            .precomputed();
    private static final Kernel CAST = Kernel.strict("CAST", CONVERT);
    private static final Kernel TRY_CAST =
            Kernel.strict("TRY_CAST", Kernel.orNull(in -> isNoNumber(in) ? null : CONVERT.apply(in)));
    private static final Kernel.Body READ = in -> Values.parse(in.text(0), in.result(), in.text(1), in.settings());
    private static final Kernel PARSE = Kernel.strict("PARSE", READ);
    private static final Kernel TRY_PARSE = Kernel.strict("TRY_PARSE", Kernel.orNull(READ));

    private Casts() {}

    /** TRY_CAST often meets text that is no number, and an exception for each would be slow. */
    private static boolean isNoNumber(Inputs in) {
        return in.result().is(Kind.NUMBER)
                && in.types().get(0).is(Kind.TEXT)
                && (in.text(0).isEmpty() || !IN_NUMBER.matchesAllOf(in.text(0)));
    }

    /** CAST and {@code ::}. */
    public static Expr explicit(Settings settings, Expr value, SqlType target) {
        return convert(settings, value, target, false);
    }

    /** TRY_CAST. */
    public static Expr attempt(Settings settings, Expr value, SqlType target) {
        return convert(settings, value, target, true);
    }

    /** A conversion that the context asks for: to a common type, or to BOOLEAN for a condition. */
    public static Expr implicit(Settings settings, Expr value, SqlType target) {
        if (!isImplicit(value.type(), target)) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "Can not convert " + value.type() + " into " + target + " without a cast.");
        }
        return explicit(settings, value, target);
    }

    /** A conversion for storing in the named column. */
    public static Expr assign(Settings settings, Expr value, SqlType target, String column) {
        boolean hex = value.type().is(Kind.TEXT) && target.is(Kind.BINARY);
        if (!hex && !isImplicit(value.type(), target)) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "Expression type does not match column data type, expecting " + target + " but got " + value.type()
                            + " for column " + column + (target.holdsJson() ? ". Use PARSE_JSON or TO_VARIANT." : "."));
        }
        return convert(settings, value, target, CAST.storedIn(column), false);
    }

    /**
     * Reads text from a file as {@link Values#parse} does, on the executor.
     *
     * @param lenient whether text that cannot be read gives NULL in place of an error
     */
    public static Expr parse(Settings settings, Expr text, SqlType target, @Nullable String format, boolean lenient) {
        return parseWith(settings, text, target, Literals.text(format == null ? "AUTO" : format), lenient);
    }

    /** As {@link #parse}, with a format that need not be constant. */
    public static Expr parseWith(Settings settings, Expr text, SqlType target, Expr format, boolean lenient) {
        boolean auto = Literals.textOf(format).filter("AUTO"::equalsIgnoreCase).isPresent();
        return auto && !target.holdsJson()
                ? convert(settings, text, target, lenient)
                : (lenient ? TRY_PARSE : PARSE)
                        .calledAs("the conversion to " + target.kind())
                        .call(settings, target, text, format);
    }

    public static boolean isImplicit(SqlType from, SqlType to) {
        if (from.is(Kind.NULL) || from.kind() == to.kind() || from.is(Kind.VARIANT)) {
            return true;
        }
        return isExplicit(from, to)
                && switch (to.kind()) {
                    case TEXT -> !from.is(Kind.BINARY) && !from.holdsJson();
                    case NUMBER, FLOAT -> !from.is(Kind.BOOLEAN);
                    case VARIANT -> isNumeric(from) || from.holdsJson();
                    case BINARY, ARRAY -> false;
                    default -> true;
                };
    }

    private static boolean isExplicit(SqlType from, SqlType to) {
        if (from.is(Kind.NULL) || from.kind() == to.kind() || from.is(Kind.VARIANT)) {
            return true;
        }
        boolean text = from.is(Kind.TEXT);
        return switch (to.kind()) {
            case TEXT, VARIANT, ARRAY -> true;
            case NULL, OBJECT -> false;
            case NUMBER, FLOAT, BOOLEAN -> text || isNumeric(from);
            case BINARY -> text;
            case DATE, TIME -> text || from.holdsTimestamp();
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                text || from.is(Kind.NUMBER) || from.is(Kind.DATE) || from.holdsTimestamp();
        };
    }

    static boolean isNumeric(SqlType type) {
        return type.is(Kind.NUMBER) || type.is(Kind.FLOAT) || type.is(Kind.BOOLEAN);
    }

    private static Expr convert(Settings settings, Expr value, SqlType target, boolean lenient) {
        return convert(settings, value, target, lenient ? TRY_CAST : CAST, lenient);
    }

    private static Expr convert(Settings settings, Expr value, SqlType target, Kernel general, boolean lenient) {
        SqlType source = value.type();
        if (source.equals(target)) {
            return value;
        }
        if (!isExplicit(source, target)) {
            throw new SqlException(ErrorCode.TYPE_MISMATCH, "Can not cast " + source + " to " + target + ".");
        }
        if (source.is(Kind.NULL)) {
            return Expr.Literal.nullOf(target);
        }
        Expr converted = general.withForm(kernel -> CastForms.of(settings, source, target, kernel))
                .behind(
                        settings,
                        target,
                        List.of(value),
                        (width, kernel) -> new NativeCasts(settings, source, target, width, kernel, lenient).sql());
        return Recipe.noted(lenient ? "TRY_CAST" : "CAST", settings, List.of(value), converted);
    }
}
