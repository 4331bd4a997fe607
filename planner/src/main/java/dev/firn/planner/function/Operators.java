package dev.firn.planner.function;

import com.google.common.primitives.Bytes;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.JsonOrder;
import dev.firn.planner.function.value.LetterCase;
import dev.firn.planner.function.value.LikePatterns;
import dev.firn.planner.function.value.Patterns;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.JavaForm;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators. AND, OR, NOT and IS NULL are {@link Logic} calls over {@link #condition}s. */
public final class Operators {
    private static final Kernel ORDER_KEY = Kernel.strict("ORDER_KEY", in -> JsonOrder.key(in.node(0)));
    private static final Kernel RLIKE =
            Kernel.strict("RLIKE", in -> Patterns.matchesWhole(in.text(0), in.text(1), in.text(2)));

    private static final Kernel ESCAPED_PATTERN = Kernel.strict("ESCAPED_PATTERN", in -> {
        if (in.text(0).replace(in.text(1).repeat(2), "").endsWith(in.text(1))) {
            throw Values.invalid("The LIKE pattern " + Values.quote(in.text(0)) + " ends with its escape character");
        }
        return in.text(0);
    });

    private static final JavaForm CONCAT = RowForms.strict(in -> in.text(0).concat(in.text(1)));

    private static final JavaForm MATCHES = RowForms.strict(in -> Patterns.matchesWhole(in.text(0), in.text(1), ""));

    private Operators() {}

    /** The symbol is one of {@code + - * / %}. */
    public static Expr arithmetic(Settings settings, String symbol, Expr left, Expr right) {
        if (Types.isTemporal(left.type()) || Types.isTemporal(right.type())) {
            return Recipe.noted(symbol, settings, List.of(left, right), dateArithmetic(settings, symbol, left, right));
        }
        for (Expr operand : List.of(left, right)) {
            if (!Casts.isImplicit(operand.type(), SqlType.FLOAT)) {
                throw invalidOperands(symbol, left, right, "");
            }
        }
        return Arithmetic.apply(symbol, operand(settings, left, right), operand(settings, right, left));
    }

    private static Expr operand(Settings settings, Expr value, Expr other) {
        return value.type().is(Kind.TEXT) && other.type().is(Kind.NUMBER)
                ? Coercions.textAsNumber(settings, value)
                : Coercions.numeric(settings, value);
    }

    private static Expr dateArithmetic(Settings settings, String symbol, Expr left, Expr right) {
        boolean minus = symbol.equals("-");
        if (left.type().is(Kind.DATE)
                && (right.type().is(Kind.NUMBER) || right.type().is(Kind.NULL))
                && (minus || symbol.equals("+"))) {
            return Timestamps.add(settings, DatePart.DAY, minus ? negate(settings, right) : right, left);
        }
        if (symbol.equals("+") && right.type().is(Kind.DATE) && !Types.isTemporal(left.type())) {
            return dateArithmetic(settings, symbol, right, left);
        }
        if (minus
                && Stream.of(left, right)
                        .allMatch(side -> side.type().is(Kind.DATE)
                                || side.type().is(Kind.TEXT)
                                || side.type().is(Kind.NULL))) {
            return Template.call(
                    "-",
                    "($0 - $1)",
                    UnitForms.binary(Math::subtractExact),
                    SqlType.number(9, 0),
                    Casts.implicit(settings, left, SqlType.DATE),
                    Casts.implicit(settings, right, SqlType.DATE));
        }
        throw invalidOperands(symbol, left, right, " Use DATEADD, DATEDIFF or an INTERVAL.");
    }

    private static SqlException invalidOperands(String symbol, Expr left, Expr right, String hint) {
        return Argument.invalid("Invalid argument types for function '" + symbol + "': (" + left.type() + ", "
                + right.type() + ")." + hint);
    }

    public static Expr negate(Settings settings, Expr value) {
        return Recipe.noted("NEGATE", settings, List.of(value), Arithmetic.negate(Coercions.numeric(settings, value)));
    }

    public static Expr concat(Settings settings, Expr left, Expr right) {
        if (left.type().is(Kind.BINARY) || right.type().is(Kind.BINARY)) {
            JavaForm form = RowForms.strict(in -> Bytes.concat(in.bytes(0), in.bytes(1)));
            return Template.call(
                    "||", "($0 || $1)", form, SqlType.BINARY, binary(settings, left), binary(settings, right));
        }
        Expr first = Coercions.text(settings, left);
        Expr second = Coercions.text(settings, right);
        SqlType type = SqlType.text(Math.min(
                SqlType.MAX_TEXT_LENGTH,
                first.type().precision() + second.type().precision()));
        return Literals.textOf(first)
                .flatMap(a -> Literals.textOf(second).<Expr>map(b -> new Expr.Literal(a + b, type)))
                .orElseGet(() -> Recipe.noted(
                        "||",
                        settings,
                        List.of(first, second),
                        Template.call("||", "($0 || $1)", CONCAT, type, first, second)));
    }

    private static Expr binary(Settings settings, Expr value) {
        return Casts.implicit(settings, Literals.isNull(value) ? Literals.of(null) : value, SqlType.BINARY);
    }

    /** The value as a BOOLEAN. */
    public static Expr condition(Settings settings, Expr value) {
        return Casts.implicit(settings, value, SqlType.BOOLEAN);
    }

    /** The comparison is one of EQUAL to GREATER_OR_EQUAL, or SAME. */
    public static Expr compare(Settings settings, Logic comparison, Expr left, Expr right) {
        return comparison.of(Coercions.comparables(settings, List.of(left, right)));
    }

    public static Expr between(Settings settings, Expr value, Expr low, Expr high) {
        return LetBindings.let(
                value,
                tested -> Logic.AND.of(
                        compare(settings, Logic.GREATER_OR_EQUAL, tested, low),
                        compare(settings, Logic.LESS_OR_EQUAL, tested, high)));
    }

    public static Expr in(Settings settings, Expr value, List<Expr> candidates) {
        return Logic.IN.of(Coercions.comparables(settings, Lists.concat(List.of(value), candidates)));
    }

    /** LIKE or ILIKE against any or all of the patterns; plain LIKE has one. */
    public static Expr like(
            Settings settings,
            Expr value,
            List<Expr> patterns,
            @Nullable Expr escape,
            boolean ignoreCase,
            boolean all) {
        String name = ignoreCase ? "ILIKE" : "LIKE";
        String mark = escape == null || Literals.isNull(escape)
                ? ""
                : Literals.textOf(escape)
                        .filter(text -> text.length() <= 1 && text.chars().allMatch(c -> c < 128))
                        .orElseThrow(() -> Argument.invalid("ESCAPE takes one constant ASCII character."));
        String sql = "($0 " + name + " $1" + (mark.isEmpty() ? "" : " ESCAPE " + Sql.text(mark)) + ")";
        JavaForm form = likeForm(mark, ignoreCase);
        UnaryOperator<Expr> test = subject -> {
            List<Expr> tests = Lists.map(
                    patterns,
                    pattern -> Recipe.noted(
                            name,
                            settings,
                            escape == null ? List.of(subject, pattern) : List.of(subject, pattern, escape),
                            Template.call(
                                    name, sql, form, SqlType.BOOLEAN, subject, likePattern(settings, pattern, mark))));
            return all ? Logic.all(tests) : Logic.any(tests);
        };
        Expr subject = Coercions.text(settings, value);
        return patterns.size() == 1 ? test.apply(subject) : LetBindings.let(subject, test);
    }

    /** DuckDB has its own ways with an escape character that means something else too, and with NUL in ILIKE. */
    private static @Nullable JavaForm likeForm(String mark, boolean ignoreCase) {
        int escape = mark.isEmpty() ? -1 : mark.charAt(0);
        if (escape == '%' || escape == '_' || escape == 0 || (ignoreCase && Character.isLetter(escape))) {
            return null;
        }
        return RowForms.strict(in -> {
            if (ignoreCase && in.text(1).indexOf(0) >= 0) {
                throw new BeyondInline("NUL in a pattern");
            }
            return ignoreCase
                    ? LikePatterns.matches(LetterCase.lower(in.text(0)), LetterCase.lower(in.text(1)), escape)
                    : LikePatterns.matches(in.text(0), in.text(1), escape);
        });
    }

    private static Expr likePattern(Settings settings, Expr pattern, String escape) {
        Expr text = Coercions.text(settings, pattern);
        return escape.isEmpty() ? text : ESCAPED_PATTERN.call(settings, SqlType.TEXT, text, Literals.text(escape));
    }

    /** RLIKE and REGEXP. */
    public static Expr rlike(Settings settings, Expr value, Expr pattern) {
        return rlike(settings, value, pattern, Literals.text("c"));
    }

    public static Expr rlike(Settings settings, Expr value, Expr pattern, Expr parameters) {
        Expr subject = Coercions.text(settings, value);
        return Literals.textOf(pattern)
                .flatMap(regex -> Literals.textOf(parameters).map(flags -> Patterns.withFlags(regex, flags)))
                .map(regex -> Template.call(
                        "RLIKE",
                        "regexp_full_match($0, $1)",
                        Patterns.isPortable(regex) ? MATCHES : null,
                        SqlType.BOOLEAN,
                        subject,
                        Literals.text(regex)))
                .orElseGet(() ->
                        RLIKE.call(settings, SqlType.BOOLEAN, subject, Coercions.text(settings, pattern), parameters));
    }

    /** CASE. With a subject, each of {@code whens} is compared with it; without, each is a condition. */
    public static Expr caseOf(
            Settings settings, @Nullable Expr subject, List<Expr> whens, List<Expr> thens, @Nullable Expr otherwise) {
        if (subject != null) {
            return LetBindings.let(
                    subject,
                    tested -> caseOf(
                            settings,
                            null,
                            Lists.map(whens, when -> compare(settings, Logic.EQUAL, tested, when)),
                            thens,
                            otherwise));
        }
        Coercions.Unified results =
                Coercions.unify(settings, Lists.plus(thens, otherwise == null ? Literals.of(null) : otherwise));
        List<Expr> args = new ArrayList<>();
        for (int i = 0; i < whens.size(); i++) {
            args.add(condition(settings, whens.get(i)));
            args.add(results.values().get(i));
        }
        return new Expr.Call(Logic.CASE, Lists.plus(args, results.values().get(whens.size())), results.type());
    }

    /** IFF. */
    public static Expr choose(Settings settings, Expr condition, Expr then, Expr otherwise) {
        return caseOf(settings, null, List.of(condition), List.of(then), otherwise);
    }

    public static Expr coalesce(Settings settings, List<Expr> values) {
        Coercions.Unified unified = Coercions.unify(settings, values);
        return new Expr.Call(Logic.COALESCE, unified.values(), unified.type());
    }

    /**
     * What to sort, partition or group by in place of the value. It is the value itself except for TIMESTAMP_TZ and the
     * semi-structured types. Where it differs, group by it and read the value with {@link #representative}.
     */
    public static Expr comparable(Expr value) {
        if (value.type().is(Kind.TIMESTAMP_TZ)) {
            return Casts.explicit(Settings.DEFAULT, value, SqlType.TIMESTAMP_LTZ);
        }
        return value.type().holdsJson() ? ORDER_KEY.call(Settings.DEFAULT, SqlType.TEXT, value) : value;
    }

    /** An aggregate that picks one of a group of values whose {@link #comparable} forms are equal. */
    public static Expr.Aggregate representative(Expr value) {
        return BasicAggregation.MIN.of(value.type(), value);
    }

    /** An expression that fails the statement when it is evaluated. */
    public static Expr raising(ErrorCode code, String message, SqlType type) {
        return new InternalOperation("ERROR", Sql.raise(code, "%1$s"), JavaForm.FAILING)
                .of(type, Expr.Literal.text(message));
    }
}
