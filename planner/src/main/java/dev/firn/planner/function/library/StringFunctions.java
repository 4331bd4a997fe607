package dev.firn.planner.function.library;

import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.LetterCase;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Building and cutting strings. */
final class StringFunctions {
    private static final String WORD_DELIMITERS = " \t\n\r\f\013!?@\"^#$&~_,.:;+-*%/|\\[](){}<>";
    private static final int ALL = 1_000_000_000;
    private static final String SANE = " BETWEEN 0 AND " + ALL;

    private static final Kernel SUBSTR = Kernel.strict("SUBSTR", in -> {
        String text = Characters.of(in, 0);
        int start = in.integer(1) < 0 ? Characters.length(text) + in.integer(1) : Math.max(0, in.integer(1) - 1);
        return Characters.result(in, start < 0 ? "" : Characters.slice(text, start, start + in.integer(2)));
    });
    private static final Kernel RIGHT = Kernel.strict("RIGHT", in -> {
        String text = Characters.of(in, 0);
        return Characters.result(in, text.substring(Characters.offset(text, Characters.length(text) - in.integer(1))));
    });
    private static final Kernel REVERSE = Kernel.strict(
            "REVERSE",
            in -> Characters.result(
                    in, new StringBuilder(Characters.of(in, 0)).reverse().toString()));
    private static final Kernel INSERT = Kernel.strict("INSERT", in -> {
        String text = Characters.of(in, 0);
        int start = in.integer(1) - 1;
        return Characters.result(
                in,
                Characters.slice(text, 0, start)
                        + Characters.of(in, 3)
                        + Characters.slice(text, start + in.integer(2), ALL));
    });
    private static final Kernel SPLIT_PART = Kernel.strict("SPLIT_PART", in -> {
        List<String> parts = split(in.text(0), in.text(1));
        int index = in.integer(2) < 0 ? parts.size() + in.integer(2) : Math.max(0, in.integer(2) - 1);
        return index >= 0 && index < parts.size() ? parts.get(index) : "";
    });
    private static final Kernel SPLIT = Kernel.strict("SPLIT", in -> Json.write(split(in.text(0), in.text(1))));

    private StringFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Strings");
        f.rule(
                "CONCAT",
                "string s, string more...",
                "The strings joined; NULL if any is.",
                call -> concat(call, call.args()));
        f.rule(
                "CONCAT_WS",
                "string separator, string s, string more...",
                "The strings joined by a separator; NULL if any is.",
                call -> LetBindings.let(
                        call.arg(0),
                        separator -> call.onlyIf(
                                Logic.notNull(separator),
                                concat(
                                        call,
                                        call.from(1).stream()
                                                .flatMap(part -> Stream.of(separator, part))
                                                .skip(1)
                                                .toList()))));
        f.rule(
                "LENGTH LEN CHAR_LENGTH CHARACTER_LENGTH",
                "string s",
                "The characters of text, or the bytes of a BINARY.",
                call -> call.sql(
                        call.is(0, Kind.BINARY) ? "octet_length($0)" : "length($0)",
                        SqlType.COUNT,
                        RowForms.strict(in -> Characters.length(Characters.of(in, 0)))));
        f.rule(
                "OCTET_LENGTH",
                "string s",
                "The length in bytes.",
                call -> call.sql(bytes(call), SqlType.COUNT, RowForms.strict(in -> in.bytes(0).length)));
        f.rule(
                "BIT_LENGTH",
                "string s",
                "The length in bits.",
                call -> call.sql(
                        "(8 * " + bytes(call) + ")", SqlType.COUNT, RowForms.strict(in -> 8L * in.bytes(0).length)));
        f.sql(
                "RTRIMMED_LENGTH",
                "text s",
                "The length without trailing blanks.",
                SqlType.COUNT,
                "length(rtrim($0, ' '))",
                RowForms.strict(in -> Characters.length(trimEnd(in.text(0), " "))));
        f.sql(
                "UPPER",
                "text s",
                "In upper case.",
                SqlType.TEXT,
                "upper(replace($0, 'ß', 'SS'))",
                RowForms.strict(in -> LetterCase.upper(in.text(0).replace("ß", "SS"))));
        f.sql(
                "LOWER",
                "text s",
                "In lower case.",
                SqlType.TEXT,
                "lower($0)",
                RowForms.strict(in -> LetterCase.lower(in.text(0))));
        f.java(
                "INITCAP",
                "text s, text delimiters?",
                "Each word with a capital first letter.",
                SqlType.TEXT,
                in -> capitalize(in.text(0), in.size() > 1 ? in.text(1) : WORD_DELIMITERS));
        trim(
                f,
                "TRIM",
                "Without those characters at either end.",
                "trim($0, $1)",
                (text, set) -> trimEnd(trimStart(text, set), set));
        trim(f, "LTRIM", "Without those characters at the start.", "ltrim($0, $1)", StringFunctions::trimStart);
        trim(f, "RTRIM", "Without those characters at the end.", "rtrim($0, $1)", StringFunctions::trimEnd);
        pad(f, "LPAD", "Padded at the start, or cut, to a length.", (text, padding) -> padding + text);
        pad(f, "RPAD", "Padded at the end, or cut, to a length.", (text, padding) -> text + padding);
        f.java("REPEAT", "text s, int n", "The text n times over.", SqlType.TEXT, in -> {
            Characters.checkedLength((long) Characters.length(in.text(0)) * in.integer(1));
            return in.text(0).repeat(Math.max(0, in.integer(1)));
        });
        f.rule("SPACE", "int n", "n blanks.", call -> call.call("REPEAT", Literals.text(" "), call.arg(0)));
        f.sql(
                "REPLACE",
                "text s, text old, text new = ''",
                "With every occurrence replaced.",
                SqlType.TEXT,
                "replace($0, $1, $2)",
                RowForms.strict(StringFunctions::replace));
        f.sql(
                "TRANSLATE",
                "text s, text from, text to",
                "With each character of one list replaced by its peer in the other, or dropped.",
                SqlType.TEXT,
                "translate($0, $1, $2)",
                RowForms.strict(StringFunctions::translate));
        f.rule("REVERSE", "string s", "Back to front.", call -> call.java(REVERSE, Characters.kind(call, 0)));
        f.rule(
                "INSERT",
                "string s, int position, int length, string new",
                "With a stretch replaced.",
                call -> call.java(INSERT, Characters.kind(call, 0, 3)));
        f.sql(
                "ASCII",
                "text s",
                "The first byte, or 0.",
                SqlType.COUNT,
                "CAST('0x0' || left(hex(left($0, 1)), 2) AS BIGINT)",
                RowForms.strict(in -> in.text(0).isEmpty() ? 0 : Byte.toUnsignedInt(in.bytes(0)[0])));
        f.sql(
                "UNICODE",
                "text s",
                "The first code point, or 0.",
                SqlType.COUNT,
                "CAST(ascii($0) AS BIGINT)",
                RowForms.strict(in -> in.text(0).isEmpty() ? 0 : in.text(0).codePointAt(0)));
        f.java("CHR CHAR", "int code", "The character of a code point.", SqlType.text(1), in -> {
            int code = in.integer(0);
            if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
                throw Values.invalid("Invalid character code " + in.number(0) + " in the CHR input");
            }
            return Character.toString(code);
        });
        pieces(f);
        return f;
    }

    private static void trim(
            FunctionFamily f, String name, String description, String template, BinaryOperator<String> trim) {
        f.sql(
                name,
                "text s, text characters = ' '",
                description,
                SqlType.TEXT,
                template,
                RowForms.strict(in -> trim.apply(in.text(0), in.text(1))));
    }

    private static String trimStart(String text, String characters) {
        IntPredicate unwanted = among(characters);
        int from = 0;
        while (from < text.length() && unwanted.test(text.codePointAt(from))) {
            from = text.offsetByCodePoints(from, 1);
        }
        return text.substring(from);
    }

    static String trimEnd(String text, String characters) {
        IntPredicate unwanted = among(characters);
        int until = text.length();
        while (until > 0 && unwanted.test(text.codePointBefore(until))) {
            until = text.offsetByCodePoints(until, -1);
        }
        return text.substring(0, until);
    }

    private static IntPredicate among(String characters) {
        return characters.length() == 1 ? code -> code == characters.charAt(0) : codePoints(characters)::get;
    }

    private static String replace(Inputs in) {
        List<String> pieces = split(in.text(0), in.text(1));
        Characters.checkedLength((pieces.size() - 1L) * in.text(2).length());
        return pieces.size() == 1 ? in.text(0) : String.join(in.text(2), pieces);
    }

    private static String translate(Inputs in) {
        int[] from = in.text(1).codePoints().toArray();
        int[] to = in.text(2).codePoints().toArray();
        Map<Integer, Integer> peers = new HashMap<>();
        for (int i = 0; i < from.length; i++) {
            peers.putIfAbsent(from[i], i < to.length ? to[i] : -1);
        }
        StringBuilder out = new StringBuilder();
        in.text(0)
                .codePoints()
                .map(code -> peers.getOrDefault(code, code))
                .filter(code -> code >= 0)
                .forEach(out::appendCodePoint);
        return out.toString();
    }

    private static void pieces(FunctionFamily f) {
        f.rule(
                "SUBSTR SUBSTRING",
                "string s, int start, int length?",
                "A stretch from a position, counted from 1, or from the end if negative.",
                call -> substring(
                        call.with(call.arg(0), call.arg(1), call.has(2) ? call.arg(2) : Expr.Literal.count(ALL))));
        f.rule(
                "LEFT",
                "string s, int n",
                "The first n characters.",
                call -> substring(call.with(call.arg(0), Expr.Literal.count(1), call.arg(1))));
        f.rule(
                "RIGHT",
                "string s, int n",
                "The last n characters.",
                call -> call.is(0, Kind.BINARY)
                        ? call.java(RIGHT, SqlType.BINARY)
                        : call.sqlWhen("$1" + SANE, "right($0, $1)", RIGHT, SqlType.TEXT));
        f.rule(
                "SPLIT",
                "text s, text separator",
                "The pieces between separators, as an array.",
                call -> call.sqlWhen(
                        "$1 <> ''", "CAST(to_json(string_split($0, $1)) AS VARCHAR)", SPLIT, SqlType.ARRAY));
        f.rule(
                "SPLIT_PART",
                "text s, text separator, int n",
                "Piece n, counted from 1, or from the end if negative; empty if there is none.",
                call -> call.sqlWhen(
                        "$0 IS NOT NULL AND $1 <> '' AND $2 <> 0", "split_part($0, $1, $2)", SPLIT_PART, SqlType.TEXT));
        f.java(
                "STRTOK",
                "text s, text delimiters = ' ', int n = 1",
                "Token n, where any of the delimiters ends a token; NULL if there is none.",
                SqlType.TEXT,
                in -> {
                    List<String> tokens = tokens(in.text(0), in.text(1));
                    return in.integer(2) >= 1 && in.integer(2) <= tokens.size() ? tokens.get(in.integer(2) - 1) : null;
                });
        f.java(
                "STRTOK_TO_ARRAY",
                "text s, text delimiters = ' '",
                "The tokens, as an array.",
                SqlType.ARRAY,
                in -> Json.write(tokens(in.text(0), in.text(1))));
    }

    private static String bytes(CallSite call) {
        return call.is(0, Kind.BINARY) ? "octet_length($0)" : "strlen($0)";
    }

    /** As a balanced tree, so that a long list is not a deep one. */
    private static Expr concat(CallSite call, List<Expr> parts) {
        int half = parts.size() / 2;
        return half == 0
                ? parts.get(0)
                : Operators.concat(
                        call.settings(),
                        concat(call, parts.subList(0, half)),
                        concat(call, parts.subList(half, parts.size())));
    }

    private static Expr substring(CallSite call) {
        if (call.is(0, Kind.BINARY)) {
            return call.java(SUBSTR, SqlType.BINARY);
        }
        boolean plain = isWithin(call.arg(1), 1) && isWithin(call.arg(2), 0);
        return plain
                ? call.sql("substring($0, $1, $2)", SqlType.TEXT, SUBSTR.javaForm(call.settings()))
                : call.sqlWhen(
                        "$1 <> 0 AND $1 BETWEEN -length($0) AND " + ALL + " AND $2" + SANE,
                        "substring($0, $1, $2)",
                        SUBSTR,
                        SqlType.TEXT);
    }

    private static boolean isWithin(Expr constant, int least) {
        return Literals.numberOf(constant)
                .filter(n -> n.longValue() >= least && n.longValue() <= ALL)
                .isPresent();
    }

    private static void pad(FunctionFamily f, String name, String description, BinaryOperator<String> join) {
        Kernel kernel = Kernel.strict(name, in -> {
            int length = Characters.checkedLength(in.integer(1));
            String text = Characters.slice(Characters.of(in, 0), 0, length);
            String pad = Characters.of(in, 2);
            int missing = pad.isEmpty() ? 0 : length - Characters.length(text);
            return Characters.result(
                    in,
                    join.apply(
                            text,
                            missing == 0
                                    ? ""
                                    : Characters.slice(pad.repeat(missing / Characters.length(pad) + 1), 0, missing)));
        });
        f.rule(
                name,
                "string s, int length, string pad = ' '",
                description,
                call -> Characters.kind(call, 0, 2).is(Kind.BINARY)
                        ? call.java(kernel, SqlType.BINARY)
                        : call.sqlWhen(
                                "$1 BETWEEN 0 AND 65536 AND $2 <> ''",
                                name + "($0, CAST($1 AS INTEGER), $2)",
                                kernel,
                                SqlType.TEXT));
    }

    private static String capitalize(String text, String delimiters) {
        StringBuilder out = new StringBuilder();
        BitSet ends = codePoints(delimiters);
        boolean first = true;
        for (int code : text.codePoints().toArray()) {
            boolean delimiter = ends.get(code);
            out.appendCodePoint(delimiter ? code : first ? Character.toTitleCase(code) : Character.toLowerCase(code));
            first = delimiter;
        }
        return out.toString();
    }

    private static List<String> split(String text, String separator) {
        List<String> pieces = new ArrayList<>();
        int from = 0;
        int at = separator.isEmpty() ? -1 : Characters.indexOf(text, separator, 0);
        for (; at >= 0; at = Characters.indexOf(text, separator, from)) {
            pieces.add(text.substring(from, at));
            from = at + separator.length();
        }
        pieces.add(text.substring(from));
        return pieces;
    }

    private static List<String> tokens(String text, String delimiters) {
        BitSet ends = codePoints(delimiters);
        List<String> tokens = new ArrayList<>();
        for (int from = 0, at = 0; at <= text.length(); ) {
            int code = at < text.length() ? text.codePointAt(at) : -1;
            int next = at + Character.charCount(code);
            if (code < 0 || ends.get(code)) {
                if (at > from) {
                    tokens.add(text.substring(from, at));
                }
                from = next;
            }
            at = next;
        }
        return tokens;
    }

    private static BitSet codePoints(String text) {
        BitSet codes = new BitSet();
        text.codePoints().forEach(codes::set);
        return codes;
    }
}
