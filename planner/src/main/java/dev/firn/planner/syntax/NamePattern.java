package dev.firn.planner.syntax;

import java.util.BitSet;
import java.util.Locale;

/** A LIKE pattern for names, as SHOW and a star's ILIKE take it. Case does not matter, and a backslash escapes. */
public final class NamePattern {
    private final String pattern;

    public NamePattern(String pattern) {
        this.pattern = pattern.toUpperCase(Locale.ROOT);
    }

    /** Tracks all positions in the name that the pattern can have reached, which avoids backtracking. */
    public boolean matches(String given) {
        String name = given.toUpperCase(Locale.ROOT);
        BitSet reached = new BitSet();
        reached.set(0);
        for (int i = 0; i < pattern.length() && !reached.isEmpty(); i++) {
            boolean escaped = pattern.charAt(i) == '\\' && i + 1 < pattern.length();
            char wanted = pattern.charAt(escaped ? ++i : i);
            BitSet next = new BitSet();
            if (wanted == '%' && !escaped) {
                next.set(reached.nextSetBit(0), name.length() + 1);
            } else {
                reached.stream()
                        .filter(at -> at < name.length() && ((wanted == '_' && !escaped) || name.charAt(at) == wanted))
                        .forEach(at -> next.set(at + 1));
            }
            reached = next;
        }
        return reached.get(name.length());
    }
}
