package dev.firn.planner.function.library;

import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.value.DateTimeValue;
import dev.firn.planner.function.value.TimeModel;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The TO_ functions, which are casts that can take a format model, and their TRY_ forms. */
final class ConversionFunctions {
    private static final SqlType EPOCH_COUNT = SqlType.number(SqlType.MAX_DIGITS, 9);
    private static final Kernel FORMAT =
            Kernel.strict("FORMAT", in -> Values.format(in.get(0), in.types().get(0), in.text(1), in.settings()));

    /** DuckDB tells a kernel only the kind of an argument, but a number brings its scale. */
    private static final Kernel FORMAT_FRACTION = Kernel.strict(
            "FORMAT_FRACTION",
            in -> Values.format(
                    in.get(0), SqlType.number(SqlType.MAX_DIGITS, in.number(0).scale()), in.text(1), in.settings()));

    private static final Kernel FROM_EPOCH = Kernel.strict(
            "FROM_EPOCH",
            in -> DateTimeValue.ofEpoch(in.number(0).movePointLeft(in.integer(1)))
                    .as(in.result(), in.settings()));

    private ConversionFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Conversions");
        f.rule(
                "TO_CHAR TO_VARCHAR",
                "any x, text format?",
                "A value as text, by a format model for a number, date, time or BINARY.",
                ConversionFunctions::toText);
        both(
                f,
                "TO_NUMBER TO_DECIMAL TO_NUMERIC",
                "any x, any format?, any precision?, any scale?",
                "A NUMBER, by default of precision 38 and scale 0. The format may be left out before a precision.",
                ConversionFunctions::toNumber);
        simple(f, "TO_DOUBLE", "A FLOAT.", SqlType.FLOAT);
        both(
                f,
                "TO_BOOLEAN",
                "any x",
                "A BOOLEAN, from a number or from true, t, yes, y, on, 1 and their opposites.",
                (call, lenient) -> convert(call, SqlType.BOOLEAN, lenient));
        simple(f, "TO_BINARY", "A BINARY, from text in HEX (the default), BASE64 or UTF-8.", SqlType.BINARY);
        simple(f, "TO_DATE", "A DATE.", SqlType.DATE);
        f.rule(
                "DATE",
                "any x, text format?",
                "TO_DATE that also takes a number of seconds since 1970.",
                call -> convert(
                        call.is(0, Kind.NUMBER) && !call.has(1)
                                ? call.with(call.cast(call.arg(0), SqlType.TEXT))
                                : call,
                        SqlType.DATE,
                        false));
        simple(f, "TO_TIME", "A TIME.", SqlType.TIME);
        f.rule("TIME", "any x", "TO_TIME without a format.", call -> convert(call, SqlType.TIME, false));
        timestamp(f, "TO_TIMESTAMP TO_TIMESTAMP_NTZ", SqlType.TIMESTAMP_NTZ);
        timestamp(f, "TO_TIMESTAMP_LTZ", SqlType.TIMESTAMP_LTZ);
        timestamp(f, "TO_TIMESTAMP_TZ", SqlType.TIMESTAMP_TZ);
        f.rule(
                "TO_VARIANT",
                "variant x",
                "Any value as a VARIANT. Text stays text: see PARSE_JSON.",
                call -> call.arg(0));
        cast(f, "TO_ARRAY", "An array as it is, and another value as an array of one.", SqlType.ARRAY);
        cast(f, "TO_OBJECT", "A VARIANT that holds an object, as an OBJECT.", SqlType.OBJECT);
        return f;
    }

    private static void cast(FunctionFamily f, String name, String description, SqlType type) {
        f.rule(name, "any x", description, call -> call.cast(call.arg(0), type));
    }

    private static void both(
            FunctionFamily f,
            String names,
            String signature,
            String description,
            BiFunction<CallSite, Boolean, Expr> rule) {
        f.rule(names, signature, description, call -> rule.apply(call, false));
        f.rule(
                "TRY_" + names.replace(" ", " TRY_"),
                signature,
                FunctionFamily.main(names) + " that gives NULL for a value it cannot convert.",
                call -> rule.apply(call, true));
    }

    private static void simple(FunctionFamily f, String names, String description, SqlType type) {
        both(f, names, "any x, text format?", description, (call, lenient) -> convert(call, type, lenient));
    }

    private static void timestamp(FunctionFamily f, String names, SqlType type) {
        both(
                f,
                names,
                "any x, any format_or_scale?",
                "A " + type.kind()
                        + ". A number counts seconds since 1970, or with a scale of 3, 6 or 9 their fractions.",
                (call, lenient) ->
                        call.is(1, Kind.NUMBER) ? fromEpoch(call, type, lenient) : convert(call, type, lenient));
    }

    private static Expr fromEpoch(CallSite call, SqlType type, boolean lenient) {
        Expr count = call.is(0, Kind.NUMBER) ? call.arg(0) : convert(call.with(call.arg(0)), EPOCH_COUNT, lenient);
        return call.with(count, Expr.Literal.count(call.constantInt(1, 0, 9))).java(FROM_EPOCH, type);
    }

    private static Expr convert(CallSite call, SqlType type, boolean lenient) {
        if (call.has(1)) {
            return Casts.parseWith(
                    call.settings(),
                    Coercions.text(call.settings(), call.arg(0)),
                    type,
                    Coercions.text(call.settings(), call.arg(1)),
                    lenient);
        }
        return lenient ? Casts.attempt(call.settings(), call.arg(0), type) : call.cast(call.arg(0), type);
    }

    private static Expr toNumber(CallSite call, boolean lenient) {
        int first = call.has(1) && !call.is(1, Kind.NUMBER) ? 2 : 1;
        List<Integer> size = IntStream.range(first, call.args().size())
                .mapToObj(i -> call.constantInt(i, 0, SqlType.MAX_DIGITS))
                .toList();
        return convert(
                first == 2 ? call.with(call.arg(0), call.arg(1)) : call.with(call.arg(0)),
                Types.named("NUMBER", size),
                lenient);
    }

    private static Expr toText(CallSite call) {
        if (!call.has(1) || call.is(0, Kind.NULL)) {
            return call.cast(call.arg(0), SqlType.TEXT);
        }
        if (call.is(0, Kind.TEXT) || call.is(0, Kind.BOOLEAN) || call.type(0).holdsJson()) {
            throw call.invalid("a format applies to a number, date, time or BINARY, not to " + call.type(0)
                    + ". Cast the value first");
        }
        return Literals.textOf(call.arg(1))
                .filter(model -> Types.isTemporal(call.type(0)) && !call.is(0, Kind.TIME))
                .flatMap(TimeModel::strftime)
                .map(pattern -> call.with(Timestamps.wall(call.settings(), call.arg(0)), Literals.text(pattern))
                        .sqlOverMicros("strftime($0, $1)", SqlType.TEXT, formatted(call)))
                .orElseGet(() -> call.java(
                        call.is(0, Kind.NUMBER) && call.type(0).scale() > 0 ? FORMAT_FRACTION : FORMAT, SqlType.TEXT));
    }

    /** DuckDB writes the years outside 1 to 9999 in its own way. */
    private static JavaForm formatted(CallSite call) {
        String model = call.constantText(1);
        return RowForms.strict(in -> {
            DateTimeValue.of(in.get(0), in.settings()).requireKnownYear();
            return Values.format(in.get(0), in.types().get(0), model, in.settings());
        });
    }
}
