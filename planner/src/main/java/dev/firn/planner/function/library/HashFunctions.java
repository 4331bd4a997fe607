package dev.firn.planner.function.library;

import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Digests, and the hash of any values. */
final class HashFunctions {
    static final SqlType SIGNED_64 = SqlType.number(19, 0);
    /** Turns an unsigned 64-bit number into a signed one, without the slow detour through 128 bits. */
    static final String TO_SIGNED =
            "CAST(invoke(lambda bits: xor(CAST(bits >> 1 AS BIGINT), -CAST(bits & 1 AS BIGINT)), %s) AS $T)";

    private static final int HALF_OF_MD5 = 8;
    private static final Kernel SHA2 = Kernel.strict("SHA2", in -> {
        if (!List.of(224, 256, 384, 512).contains(in.integer(1))) {
            throw Values.invalid("The digest size of SHA2 is 224, 256, 384 or 512, not " + in.number(1));
        }
        return HexFormat.of().formatHex(digest("SHA-" + in.integer(1), in.bytes(0)));
    });

    /** A whole float is spelled as the NUMBER that it equals. */
    private static final Kernel FLOAT_IDENTITY = Kernel.strict("FLOAT_IDENTITY", in -> {
        double value = (Double) in.get(0);
        boolean whole = value == Math.rint(value) && Math.abs(value) < 1e38;
        return whole ? Numbers.decimal(value).toPlainString() : Json.write(value);
    });

    private HashFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Hashes");
        f.rule(
                "HASH",
                "any x, any more...",
                "A signed 64-bit hash, never NULL. It is stable across versions, but is not Snowflake's.",
                HashFunctions::hash,
                Trait.STAR);
        f.sql("MD5 MD5_HEX", "string s", "The MD5 digest in hexadecimal.", SqlType.text(32), "md5($0)", hex("MD5"));
        f.sql(
                "MD5_BINARY",
                "string s",
                "The MD5 digest.",
                SqlType.BINARY,
                "unhex(md5($0))",
                RowForms.strict(in -> digest("MD5", in.bytes(0))));
        halfOfMd5(f, "MD5_NUMBER_UPPER64", "The first 64 bits of the MD5 digest, as a number.", 0);
        halfOfMd5(f, "MD5_NUMBER_LOWER64", "The last 64 bits of the MD5 digest, as a number.", HALF_OF_MD5);
        f.sql(
                "SHA1 SHA1_HEX",
                "string s",
                "The SHA-1 digest in hexadecimal.",
                SqlType.text(40),
                "sha1($0)",
                hex("SHA-1"));
        f.sql(
                "SHA1_BINARY",
                "string s",
                "The SHA-1 digest.",
                SqlType.BINARY,
                "unhex(sha1($0))",
                RowForms.strict(in -> digest("SHA-1", in.bytes(0))));
        f.rule(
                "SHA2 SHA2_HEX",
                "string s, int bits = 256",
                "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
                HashFunctions::sha2);
        f.rule(
                "SHA2_BINARY",
                "string s, int bits = 256",
                "The SHA-2 digest.",
                call -> call.with(sha2(call))
                        .sql(
                                "unhex($0)",
                                SqlType.BINARY,
                                RowForms.strict(in -> HexFormat.of().parseHex(in.text(0)))));
        return f;
    }

    private static void halfOfMd5(FunctionFamily f, String name, String description, int offset) {
        Kernel.Body half = in -> new BigInteger(1, digest("MD5", in.bytes(0)), offset, HALF_OF_MD5);
        f.java(name, "string s", description, SqlType.INTEGER, half);
    }

    private static Expr sha2(CallSite call) {
        return call.arg(1).equals(Expr.Literal.count(256))
                ? call.sql("sha256($0)", SqlType.text(128), hex("SHA-256"))
                : call.java(SHA2, SqlType.text(128));
    }

    /** Over MD5, because users store these values and DuckDB's own hash may change. */
    static Expr hash(CallSite call) {
        List<Expr> texts = Lists.map(call.args(), value -> identity(call, value));
        String joined = String.join(", ", Lists.generate(texts.size(), i -> "COALESCE($" + i + ", '')"));
        return Template.call(
                "HASH",
                TO_SIGNED.formatted("md5_number_lower(concat_ws(',', " + joined + "))"),
                RowForms.seeingNulls(HashFunctions::hashOf),
                SIGNED_64,
                texts.toArray(Expr[]::new));
    }

    private static long hashOf(Inputs in) {
        String joined = String.join(",", Lists.generate(in.size(), i -> in.isNull(i) ? "" : in.text(i)));
        long bits = ByteBuffer.wrap(digest("MD5", joined.getBytes(StandardCharsets.UTF_8)))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong(HALF_OF_MD5);
        return (bits >>> 1) ^ -(bits & 1);
    }

    private static JavaForm hex(String algorithm) {
        return RowForms.strict(in -> HexFormat.of().formatHex(digest(algorithm, in.bytes(0))));
    }

    /** Text that is never empty, and the same for equal values whatever their scale, offset or width. */
    static Expr identity(CallSite call, Expr value) {
        SqlType type = value.type();
        if (type.is(Kind.NUMBER) && type.scale() > 0) {
            return call.with(call.cast(value, SqlType.TEXT))
                    .sql(
                            "rtrim(rtrim($0, '0'), '.')",
                            SqlType.TEXT,
                            RowForms.strict(
                                    in -> StringFunctions.trimEnd(StringFunctions.trimEnd(in.text(0), "0"), ".")));
        }
        if (type.holdsTimestamp()) {
            return LetBindings.let(
                    value,
                    time -> call.with(Timestamps.epochMicros(time), Timestamps.nanos(time))
                            .sql(
                                    "($0 || CASE WHEN $1 = 0 THEN '' ELSE '.' || $1 END)",
                                    SqlType.TEXT,
                                    RowForms.strict(
                                            in -> in.number(0) + (in.integer(1) == 0 ? "" : "." + in.integer(1)))));
        }
        return switch (type.kind()) {
            case VARIANT, OBJECT, ARRAY -> Operators.comparable(value);
            case FLOAT -> call.with(value).java(FLOAT_IDENTITY, SqlType.TEXT);
            case DATE, BINARY -> call.cast(call.cast(value, SqlType.TEXT), SqlType.VARIANT);
            case TIME -> call.call("TO_JSON", value);
            default -> call.cast(value, SqlType.VARIANT);
        };
    }

    static byte[] digest(String algorithm, byte[] bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
