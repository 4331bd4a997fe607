package dev.firn.planner.function.value;

import dev.firn.planner.vector.BeyondInline;
import java.util.function.IntUnaryOperator;

/** Changes of case as DuckDB makes them, one code point at a time. */
public final class LetterCase {
    private static final int FIRST_EMOJI = 0x1F200;

    private LetterCase() {}

    public static String upper(String text) {
        return mapped(text, Character::toUpperCase);
    }

    public static String lower(String text) {
        return mapped(text, Character::toLowerCase);
    }

    private static String mapped(String text, IntUnaryOperator mapping) {
        StringBuilder out = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int code = text.codePointAt(at);
            if (!isSettled(code)) {
                throw new BeyondInline("the case of a rare letter");
            }
            out.appendCodePoint(mapping.applyAsInt(code));
            at += Character.charCount(code);
        }
        return out.toString();
    }

    /**
     * Whether Java and DuckDB agree on its case, though they follow different versions of Unicode: it is of the common Latin,
     * Greek, Cyrillic or Armenian letters, or has no case.
     */
    public static boolean isSettled(int code) {
        return code < 0x180
                || (code >= 0x1A0 && code < 0x234)
                || (code >= 0x386 && code < 0x590)
                || (code >= 0x1E00 && code < 0x1F00)
                || code >= FIRST_EMOJI
                || (Character.isDefined(code)
                        && !Character.isLowerCase(code)
                        && !Character.isUpperCase(code)
                        && !Character.isTitleCase(code));
    }
}
