package dev.firn.planner.function.library;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Patterns;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Regular expressions. DuckDB takes the common calls, and Java those with a position, an occurrence or a varying pattern. */
final class RegexFunctions {
    private static final String SEARCH = "text s, text pattern, int position = 1, int occurrence = 1, ";

    private static final Kernel SUBSTR = Kernel.strict("REGEXP_SUBSTR", in -> {
        List<Patterns.Match> matches = find(in, 2, 4, positive(in, 3));
        return matches.size() < in.integer(3)
                ? null
                : matches.get(in.integer(3) - 1).group(group(in, 4));
    });
    private static final Kernel REPLACE = Kernel.strict("REGEXP_REPLACE", RegexFunctions::replace);

    private RegexFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Regular expressions");
        f.rule(
                "REGEXP_LIKE RLIKE",
                "text s, text pattern, text parameters = 'c'",
                "Whether the pattern matches the whole text.",
                call -> Operators.rlike(call.settings(), call.arg(0), call.arg(1), call.arg(2)));
        f.rule(
                "REGEXP_SUBSTR",
                SEARCH + "text parameters = 'c', int group?",
                "A match, or a group of it; NULL if there is none.",
                call -> constantPattern(call, 4)
                        .filter(pattern -> isCount(call, 2, 1)
                                && isCount(call, 3, 1)
                                && !call.has(5)
                                && !call.constantText(4).contains("e"))
                        .map(pattern -> call.with(call.arg(0), pattern)
                                .sql(
                                        "(CASE WHEN regexp_matches($0, $1) THEN regexp_extract($0, $1) END)",
                                        SqlType.TEXT,
                                        ifPortable(pattern, RegexFunctions::firstMatch)))
                        .orElseGet(() -> call.java(SUBSTR, SqlType.TEXT)));
        f.java(
                "REGEXP_SUBSTR_ALL REGEXP_EXTRACT_ALL",
                SEARCH + "text parameters = 'c', int group?",
                "The matches from an occurrence on, as an array.",
                SqlType.ARRAY,
                in -> Json.write(find(in, 2, 4, Long.MAX_VALUE).stream()
                        .skip(positive(in, 3) - 1L)
                        .map(match -> Objects.requireNonNullElse(match.group(group(in, 4)), ""))
                        .toList()));
        f.java(
                "REGEXP_INSTR",
                SEARCH + "int option = 0, text parameters = 'c', int group?",
                "Where a match starts, or with option 1 the position after it; 0 if there is none.",
                SqlType.COUNT,
                RegexFunctions::position);
        f.java(
                "REGEXP_COUNT",
                "text s, text pattern, int position = 1, text parameters = 'c'",
                "The number of matches.",
                SqlType.COUNT,
                in -> find(in, 2, 3, Long.MAX_VALUE).size());
        f.rule(
                "REGEXP_REPLACE",
                "text s, text pattern, text replacement = '', int position = 1, int occurrence = 0, text parameters = 'c'",
                "With one match, or every match, replaced. `\\\\1` in the replacement is the first group.",
                call -> constantPattern(call, 5)
                        .filter(pattern -> isCount(call, 3, 1)
                                && isCount(call, 4, 0)
                                && Literals.textOf(call.arg(2))
                                        .filter(text -> !text.contains("\\"))
                                        .isPresent())
                        .map(pattern -> call.with(call.arg(0), pattern, call.arg(2))
                                .sql(
                                        "regexp_replace($0, $1, $2, 'g')",
                                        SqlType.TEXT,
                                        ifPortable(
                                                pattern,
                                                in -> replace(
                                                        in.text(0),
                                                        0,
                                                        Patterns.find(in.text(0), in.text(1), "", Long.MAX_VALUE),
                                                        in.text(2)))))
                        .orElseGet(() -> call.java(REPLACE, SqlType.TEXT)));
        return f;
    }

    private static Optional<Expr> constantPattern(CallSite call, int parameters) {
        return Literals.textOf(call.arg(1))
                .flatMap(pattern -> Literals.textOf(call.arg(parameters))
                        .map(flags -> Literals.text(Patterns.withFlags(pattern, flags))));
    }

    private static @Nullable JavaForm ifPortable(Expr pattern, Kernel.Body body) {
        return Literals.textOf(pattern).filter(Patterns::isPortable).isPresent() ? RowForms.strict(body) : null;
    }

    private static @Nullable String firstMatch(Inputs in) {
        List<Patterns.Match> matches = Patterns.find(in.text(0), in.text(1), "", 1);
        return matches.isEmpty() ? null : matches.get(0).group(0);
    }

    private static boolean isCount(CallSite call, int index, int value) {
        return call.arg(index).equals(Expr.Literal.count(value));
    }

    private static int positive(Inputs in, int index) {
        if (in.integer(index) < 1) {
            throw Values.invalid("Invalid parameter value: " + in.number(index)
                    + ". Reason: a position or occurrence must be positive");
        }
        return in.integer(index);
    }

    private static int start(Inputs in, int position) {
        return Characters.offset(in.text(0), positive(in, position) - 1);
    }

    /** Matches in the text from the position on, which is where their own indexes start. */
    private static List<Patterns.Match> find(Inputs in, int position, int parameters, long limit) {
        return Patterns.find(in.text(0).substring(start(in, position)), in.text(1), in.text(parameters), limit);
    }

    /** The group given after the parameters; else the first if they say {@code e}; else the whole match. */
    private static int group(Inputs in, int parameters) {
        if (in.size() > parameters + 1) {
            return in.integer(parameters + 1);
        }
        return in.text(parameters).contains("e") ? Math.min(1, Patterns.groupCount(in.text(1))) : 0;
    }

    private static Object position(Inputs in) {
        List<Patterns.Match> matches = find(in, 2, 5, positive(in, 3));
        int group = group(in, 5);
        if (matches.size() < in.integer(3) || matches.get(in.integer(3) - 1).start(group) < 0) {
            return 0;
        }
        Patterns.Match match = matches.get(in.integer(3) - 1);
        return 1
                + in.text(0)
                        .codePointCount(
                                0, start(in, 2) + (in.integer(4) == 0 ? match.starts() : match.ends()).get(group));
    }

    private static Object replace(Inputs in) {
        int occurrence = in.integer(4) == 0 ? 0 : positive(in, 4);
        List<Patterns.Match> matches = find(in, 3, 5, occurrence == 0 ? Long.MAX_VALUE : occurrence);
        int first = Math.min(matches.size(), Math.max(0, occurrence - 1));
        return replace(in.text(0), start(in, 3), matches.subList(first, matches.size()), in.text(2));
    }

    /** The matches are in the text from {@code start} on. */
    private static String replace(String text, int start, List<Patterns.Match> matches, String replacement) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Patterns.Match match : matches) {
            CancelScope.current().check();
            expand(replacement, match, out.append(text, copied, start + match.start(0)));
            copied = start + match.ends().get(0);
            Characters.checkedLength(out.length());
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static void expand(String replacement, Patterns.Match match, StringBuilder out) {
        boolean escaped = false;
        for (int i = 0; i < replacement.length(); i++) {
            char next = replacement.charAt(i);
            if (escaped && next >= '0' && next <= '9') {
                out.append(Objects.requireNonNullElse(match.group(next - '0'), ""));
                Characters.checkedLength(out.length());
            } else if (escaped || next != '\\') {
                out.append(next);
            }
            escaped = !escaped && next == '\\';
        }
    }
}
