package dev.firn.planner.function.library;

import com.google.common.primitives.Bytes;
import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Binaries;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Sequences and random values. A distribution is a pure function of its generator. */
final class GeneratingFunctions {
    private static final String ALPHANUMERIC = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int LARGEST_ZIPF = 16_777_215;
    private static final Kernel NAMED_UUID = Kernel.strict("NAMED_UUID", GeneratingFunctions::namedUuid);

    private GeneratingFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Generating data");
        for (int bytes : List.of(1, 2, 4, 8)) {
            f.rule(
                    "SEQ" + bytes,
                    "int signed = 0",
                    "0, 1, 2 and so on for successive rows, wrapping at " + 8 * bytes + " bits.",
                    call -> sequence(call, 8 * bytes),
                    Trait.VOLATILE);
        }
        f.rule(
                "RANDOM",
                "int seed?",
                "A signed 64-bit integer, new on each row. Over a GENERATOR, a seed makes it repeatable.",
                GeneratingFunctions::random,
                Trait.VOLATILE);
        f.rule(
                "UNIFORM",
                "number min, number max, number generator",
                "A value between two bounds, both included, of their scale.",
                GeneratingFunctions::uniform);
        f.java(
                "NORMAL",
                "float mean, float deviation, number generator",
                "A normally distributed FLOAT.",
                SqlType.FLOAT,
                in -> (Double) in.get(0) + (Double) in.get(1) * generator(in, 2).nextGaussian());
        f.java(
                "ZIPF",
                "float s, int n, number generator",
                "A whole number from 1 to n, where k has weight 1 / k^s.",
                SqlType.COUNT,
                GeneratingFunctions::zipf);
        f.java(
                "RANDSTR",
                "int length, number generator",
                "So many letters and digits.",
                SqlType.TEXT,
                in -> generator(in, 1)
                        .ints(Characters.checkedLength(in.integer(0)), 0, ALPHANUMERIC.length())
                        .collect(
                                StringBuilder::new,
                                (out, index) -> out.append(ALPHANUMERIC.charAt(index)),
                                StringBuilder::append)
                        .toString());
        f.rule(
                "UUID_STRING",
                "text namespace?, text name?",
                "A random UUID, or the version 5 UUID of a name.",
                GeneratingFunctions::uuid,
                Trait.VOLATILE);
        return f;
    }

    private static Expr sequence(CallSite call, int bits) {
        Expr ordinal = call.context().rowOrdinal();
        String count = ordinal == null ? "($0 - 1)" : "$0";
        long size = 1L << bits;
        String sql = bits == Long.SIZE
                ? count
                : call.constantInt(0, 0, 1) == 0
                        ? "(" + count + " % " + size + ")"
                        : "((" + count + " + " + size / 2 + ") % " + size + " - " + size / 2 + ")";
        Expr rows = ordinal != null ? ordinal : Expr.Windowed.rowNumber(List.of(), List.of());
        return Template.volatileCall(
                call.name(),
                sql,
                bits == Long.SIZE
                        ? SqlType.COUNT
                        : SqlType.number(Long.toString(size).length(), 0),
                rows);
    }

    private static Expr random(CallSite call) {
        Expr ordinal = call.context().rowOrdinal();
        return call.has(0) && ordinal != null
                ? Template.volatileCall(
                        call.name(),
                        HashFunctions.TO_SIGNED.formatted("hash(hash($0, $1))"),
                        HashFunctions.SIGNED_64,
                        call.arg(0),
                        ordinal)
                : Template.volatileCall(
                        call.name(), HashFunctions.TO_SIGNED.formatted("hash(random())"), HashFunctions.SIGNED_64);
    }

    private static Expr uniform(CallSite call) {
        Expr seed = call.is(2, Kind.FLOAT) ? call.arg(2) : Coercions.integer(call.settings(), call.arg(2));
        Expr draw = call.with(seed)
                .sqlOnly("(CASE WHEN $0 IS NOT NULL THEN CAST(hash(~hash($0)) >> 11 AS BIGINT) END)", SqlType.COUNT);
        SqlType type = Types.common(List.of(call.type(0), call.type(1)));
        if (type.is(Kind.FLOAT)) {
            return call.with(call.cast(call.arg(0), type), call.cast(call.arg(1), type), draw)
                    .sqlOnly("($0 + ($1 - $0) * ($2 / 9007199254740991))", type);
        }
        Expr unit = Literals.of(BigDecimal.ONE.movePointLeft(type.scale()));
        Expr perUnit = Literals.of(BigDecimal.ONE.movePointRight(type.scale()));
        return LetBindings.let(call.arg(0), min -> {
            Expr steps = Coercions.integer(
                    call.settings(), Arithmetic.apply("*", Arithmetic.apply("-", call.arg(1), min), perUnit));
            if (Literals.numberOf(steps).filter(count -> count.signum() < 0).isPresent()) {
                throw call.invalid("the minimum is above the maximum");
            }
            Expr step = call.with(draw, steps).sqlOnly("($0 % (abs($1) + 1))", SqlType.COUNT);
            return call.with(Arithmetic.apply("+", min, type.scale() == 0 ? step : Arithmetic.apply("*", step, unit)))
                    .sqlOnly("CAST($0 AS $T)", type);
        });
    }

    /** Random's algorithm is fixed by its specification; the multiplication spreads neighbouring seeds. */
    private static Random generator(Inputs in, int index) {
        long seed = in.get(index) instanceof Double real
                ? Double.doubleToLongBits(real + 0)
                : in.number(index).longValue();
        return new Random(Long.rotateLeft(seed * 0x9E3779B97F4A7C15L, 29) * 0xBF58476D1CE4E5B9L);
    }

    /** By rejection under the curve 1 / x^s, so that no table of n weights is needed. */
    private static Object zipf(Inputs in) {
        double exponent = (Double) in.get(0);
        int count = in.integer(1);
        if (!(exponent >= 0 && exponent <= 100) || count < 1 || count > LARGEST_ZIPF) {
            throw Values.invalid("ZIPF takes an exponent from 0 to 100 and a count from 1 to " + LARGEST_ZIPF);
        }
        double rise = 1 - exponent;
        double area = 1 + (rise == 0 ? Math.log(count) : (Math.pow(count, rise) - 1) / rise);
        Random random = generator(in, 2);
        while (true) {
            double under = random.nextDouble() * area - 1;
            double x = under <= 0 ? 1 : rise == 0 ? Math.exp(under) : Math.pow(under * rise + 1, 1 / rise);
            double rank = Math.min(count, Math.ceil(x));
            if (random.nextDouble() <= Math.pow(x / rank, exponent)) {
                return (int) rank;
            }
        }
    }

    private static Expr uuid(CallSite call) {
        if (call.args().size() == 1) {
            throw call.invalid("give both a namespace and a name, or neither");
        }
        return call.has(0)
                ? call.java(NAMED_UUID, SqlType.text(36))
                : Template.volatileCall(call.name(), "CAST(uuid() AS VARCHAR)", SqlType.text(36));
    }

    private static Object namedUuid(Inputs in) {
        if (!in.text(0).matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw Values.invalid(Values.quote(in.text(0)) + " is not a UUID");
        }
        byte[] name = Bytes.concat(Binaries.decode(in.text(0).replace("-", ""), "HEX"), in.bytes(1));
        ByteBuffer digest = ByteBuffer.wrap(HashFunctions.digest("SHA-1", name));
        return new UUID((digest.getLong() & ~0xF000L) | 0x5000L, (digest.getLong() & ~(3L << 62)) | Long.MIN_VALUE)
                .toString();
    }
}
