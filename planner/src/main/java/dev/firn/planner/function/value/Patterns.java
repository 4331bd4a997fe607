package dev.firn.planner.function.value;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Regular expressions, in the same linear-time dialect as the executor's, with Snowflake's parameter letters. */
public final class Patterns {
    private static final Cache<String, Pattern> COMPILED =
            CacheBuilder.newBuilder().maximumSize(256).build();

    private static final CharMatcher PARAMETERS = CharMatcher.anyOf("cimes");
    private static final int SHORT_SUBJECT = 256;
    private static final int LONGEST = 100_000;

    /** One match. Places are indexes of chars, and a group that took no part has -1. */
    public record Match(String subject, List<Integer> starts, List<Integer> ends) {
        public @Nullable String group(int number) {
            return start(number) < 0 ? null : subject.substring(starts.get(number), ends.get(number));
        }

        public int start(int number) {
            if (number < 0 || number >= starts.size()) {
                throw Values.invalid("Invalid parameter value: " + number + ". Reason: the pattern has no such group");
            }
            return starts.get(number);
        }
    }

    private Patterns() {}

    /** The pattern with the parameters written into it, checked. */
    public static String withFlags(String pattern, String parameters) {
        return compile(pattern, parameters).pattern();
    }

    /**
     * Whether DuckDB surely reads a pattern as Java does. It has other tables of Unicode, and it can match between the bytes
     * of a character.
     */
    public static boolean isPortable(String pattern) {
        boolean mayIgnoreCase = pattern.contains("(?");
        return Stream.of("\\p", "\\P", "\\B", "\\C").noneMatch(pattern::contains)
                && !(mayIgnoreCase
                        && (pattern.contains("\\x{") || !pattern.codePoints().allMatch(Patterns::hasOldCase)));
    }

    private static boolean hasOldCase(int code) {
        return code < 0x180 || (code > 0x2FFF && LetterCase.isSettled(code));
    }

    public static boolean matchesWhole(String subject, String pattern, String parameters) {
        return compile(pattern, parameters).matcher(stoppable(subject)).matches();
    }

    public static int groupCount(String pattern) {
        return compile(pattern, "").groupCount();
    }

    /** Up to so many matches. An empty match right after another match does not count. */
    public static List<Match> find(String subject, String pattern, String parameters, long limit) {
        Matcher matcher = compile(pattern, parameters).matcher(stoppable(subject));
        List<Match> matches = new ArrayList<>();
        int previousEnd = -1;
        int from = 0;
        while (matches.size() < limit && from <= subject.length() && matcher.find(from)) {
            CancelScope.current().check();
            int end = matcher.end();
            if (end != previousEnd) {
                List<Integer> groups =
                        IntStream.rangeClosed(0, matcher.groupCount()).boxed().toList();
                matches.add(new Match(subject, Lists.map(groups, matcher::start), Lists.map(groups, matcher::end)));
            }
            previousEnd = end;
            from = end > matcher.start()
                    ? end
                    : end + (end < subject.length() ? Character.charCount(subject.codePointAt(end)) : 1);
        }
        return matches;
    }

    /** The library finds a pattern's first letters faster in a plain String. */
    private static CharSequence stoppable(String subject) {
        return subject.length() <= SHORT_SUBJECT
                ? subject
                : CancelScope.current().checking(subject);
    }

    private static Pattern compile(String pattern, String parameters) {
        if (!PARAMETERS.matchesAllOf(parameters)) {
            throw Values.invalid(
                    "Invalid regular expression parameters " + Values.quote(parameters) + ": use c, i, m, e or s");
        }
        String flags = (parameters.lastIndexOf('i') > parameters.lastIndexOf('c') ? "i" : "")
                + (parameters.contains("m") ? "m" : "")
                + (parameters.contains("s") ? "s" : "");
        try {
            return COMPILED.asMap()
                    .computeIfAbsent(
                            flags.isEmpty() ? pattern : "(?" + flags + ")" + pattern, Patterns::compileIfSmall);
        } catch (PatternSyntaxException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_VALUE,
                    "Invalid regular expression: " + Values.quote(pattern) + ", "
                            + (pattern.matches("(?s).*\\(\\?<?[=!].*")
                                    ? "there is no look-ahead or look-behind. Extract a group instead"
                                    : e.getDescription()));
        }
    }

    /** Compiling cannot be stopped, and takes time with the square of the length. */
    private static Pattern compileIfSmall(String pattern) {
        if (pattern.length() > LONGEST) {
            throw Values.invalid("The regular expression " + Values.quote(pattern) + " is too long: the limit is "
                    + LONGEST + " characters");
        }
        if (PatternSize.of(pattern) > PatternSize.MOST) {
            throw Values.invalid("Invalid regular expression: " + Values.quote(pattern) + ", with its repetitions"
                    + " written out it has over " + PatternSize.MOST + " parts. Use * or + for some of them");
        }
        return Pattern.compile(pattern);
    }
}
