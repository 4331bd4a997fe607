package dev.firn.planner.function.value;

import dev.firn.planner.error.CancelScope;

/** Matching as LIKE does. */
public final class LikePatterns {
    private LikePatterns() {}

    /** The escape is a character other than a wildcard, which does not end the pattern; or -1 for none. */
    public static boolean matches(String text, String pattern, int escape) {
        int at = 0;
        int next = 0;
        // Only the last % need ever take more of the text.
        int afterWildcard = -1;
        int resumeAt = 0;
        CancelScope scope = CancelScope.current();
        while (at < text.length()) {
            int mark = next < pattern.length() ? pattern.charAt(next) : -2;
            int literal = mark == escape ? next + 1 : next;
            if (mark == '%') {
                afterWildcard = ++next;
                resumeAt = at;
            } else if (mark == '_') {
                at += Character.charCount(text.codePointAt(at));
                next++;
            } else if (literal < pattern.length() && pattern.charAt(literal) == text.charAt(at)) {
                at++;
                next = literal + 1;
            } else if (afterWildcard < 0) {
                return false;
            } else {
                if (at > resumeAt) {
                    scope.check();
                }
                resumeAt += Character.charCount(text.codePointAt(resumeAt));
                at = resumeAt;
                next = afterWildcard;
            }
        }
        while (next < pattern.length() && pattern.charAt(next) == '%') {
            next++;
        }
        return next == pattern.length();
    }
}
