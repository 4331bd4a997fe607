package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The sizes of a column's numbers under one decimal mark. */
final class Digits {
    private int whole;
    private int scale;
    private boolean fraction;
    private boolean floating;
    private @Nullable Cell beyondFloat;

    void add(Cell cell, @Nullable String number) {
        if (number == null) {
            return;
        }
        int own = NumberSpelling.scale(number);
        whole = Math.max(whole, NumberSpelling.wholeDigits(number));
        scale = Math.max(scale, own);
        fraction |= own > 1 || (own == 1 && !number.endsWith("0"));
        floating |= number.indexOf('E') >= 0;
        if (beyondFloat == null && !NumberSpelling.fitsFloat(number)) {
            beyondFloat = cell;
        }
    }

    int scale() {
        return scale;
    }

    /** The first value that a FLOAT would change. */
    @Nullable
    Cell beyondFloat() {
        return beyondFloat;
    }

    /** A whole number that went through a float comes back as 12.0, which says nothing about its scale. */
    SqlType type() {
        int needed = fraction ? scale : 0;
        return floating || Math.max(1, whole) + needed > SqlType.MAX_DIGITS
                ? SqlType.FLOAT
                : SqlType.number(SqlType.MAX_DIGITS, needed);
    }
}
