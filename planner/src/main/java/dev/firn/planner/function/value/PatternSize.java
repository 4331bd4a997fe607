package dev.firn.planner.function.value;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a regular expression with each {@code x{n}} written out, as RE2/J does it: without a limit or a way to stop. */
final class PatternSize {
    static final int MOST = 1_000_000;

    /** A count, a quotation, an escape, a class of characters, or one character. */
    private static final Pattern TOKEN = Pattern.compile(
            "\\{(?:\\d++,(?=\\d))?(\\d{1,4}),?}|\\\\Q.*?(?:\\\\E|$)|\\\\[xpP]\\{[^}]*+}?|\\\\."
                    + "|\\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]?|.",
            Pattern.DOTALL);

    private PatternSize() {}

    /** Stops counting once it is past {@link #MOST}. */
    static long of(String pattern) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long lastPart = 0;
        for (Matcher token = TOKEN.matcher(pattern); size <= MOST && token.find(); ) {
            if (token.group(1) != null) {
                size += lastPart * Math.max(0, Integer.parseInt(token.group(1)) - 1);
            } else if (token.group().equals("(")) {
                groupStarts.push(size++);
            } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
                lastPart = size - groupStarts.pop();
            } else {
                lastPart = 1;
                size++;
            }
        }
        return size;
    }
}
