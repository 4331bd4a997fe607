package dev.firn.planner.function.library;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** Helpers for kernels that count in code points, and that treat a BINARY as a string of bytes. */
final class Characters {
    private static final int SHORT_PART = 64;

    private Characters() {}

    /** Text, or one character for each byte. */
    static String of(Inputs in, int index) {
        return in.get(index) instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : in.text(index);
    }

    static Object result(Inputs in, String characters) {
        return in.result().is(SqlType.Kind.BINARY) ? characters.getBytes(StandardCharsets.ISO_8859_1) : characters;
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The index of the char that starts code point number {@code count}, held within the text. */
    static int offset(String text, int count) {
        return text.offsetByCodePoints(0, Math.max(0, Math.min(count, length(text))));
    }

    static String slice(String text, int from, int to) {
        return text.substring(offset(text, from), offset(text, Math.max(from, to)));
    }

    /** As {@link String#indexOf(String, int)}, which can take the product of the two lengths and cannot be stopped. */
    static int indexOf(String text, String part, int from) {
        String start = part.substring(0, Math.min(part.length(), SHORT_PART));
        int at = text.indexOf(start, from);
        while (at >= 0 && !text.startsWith(part, at)) {
            CancelScope.current().check();
            at = text.indexOf(start, at + 1);
        }
        return at;
    }

    static int checkedLength(long length) {
        if (length > SqlType.MAX_TEXT_LENGTH) {
            throw new SqlException(
                    ErrorCode.TEXT_TOO_LONG,
                    "A string of " + length + " characters is too long: the limit is " + SqlType.MAX_TEXT_LENGTH);
        }
        return (int) Math.max(0, length);
    }

    /** TEXT or BINARY, whichever the arguments at these places all are. */
    static SqlType kind(CallSite call, int... places) {
        List<Expr> given = IntStream.of(places)
                .filter(call::has)
                .mapToObj(call::arg)
                .filter(arg -> !Literals.isNull(arg))
                .toList();
        long binary =
                given.stream().filter(arg -> arg.type().is(SqlType.Kind.BINARY)).count();
        if (binary > 0 && binary < given.size()) {
            throw call.invalid("text and BINARY cannot be mixed");
        }
        return binary > 0 || call.is(places[0], SqlType.Kind.BINARY) ? SqlType.BINARY : SqlType.TEXT;
    }
}
