package dev.firn.runtime.frontend.cli.load.sniff;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The evidence for each of two readings of a column's values, such as day first and month first. */
final class Vote {
    private @Nullable Cell onlyFirst;
    private @Nullable Cell onlySecond;
    private @Nullable Cell either;

    /** Records what a value means under each reading; null where it is invalid. */
    void cast(Cell cell, @Nullable Object first, @Nullable Object second) {
        if (first != null && second == null && onlyFirst == null) {
            onlyFirst = cell;
        } else if (first == null && second != null && onlySecond == null) {
            onlySecond = cell;
        } else if (either == null && first != null && second != null && !first.equals(second)) {
            either = cell;
        }
    }

    /** A value with two meanings, if no other here shows which is meant. */
    Optional<Cell> unsettled() {
        return onlyFirst == null && onlySecond == null ? Optional.ofNullable(either) : Optional.empty();
    }

    void addAll(Vote other) {
        onlyFirst = onlyFirst == null ? other.onlyFirst : onlyFirst;
        onlySecond = onlySecond == null ? other.onlySecond : onlySecond;
    }

    /**
     * Whether the first reading holds, by this column's values or else by the whole file's.
     *
     * @param presumed whether it holds when nothing speaks for either
     * @param flags how the user settles it
     */
    boolean first(String column, Vote file, boolean presumed, String question, String flags) {
        if (onlyFirst == null && onlySecond == null && either == null) {
            return true;
        }
        Vote evidence = onlyFirst != null && onlySecond != null ? this : file;
        if (evidence.onlyFirst != null && evidence.onlySecond != null) {
            if (evidence != this && either == null) {
                return onlyFirst != null;
            }
            throw Ambiguity.of("Column " + column + ": " + evidence.onlyFirst + " and " + evidence.onlySecond
                    + " disagree on " + question + ". Mend one of them, or use " + flags + ".");
        }
        if (evidence.onlyFirst == null && evidence.onlySecond == null && !presumed) {
            throw Ambiguity.of("Column " + column + ": " + either + " is ambiguous, and no other value shows "
                    + question + ". Use " + flags + ".");
        }
        return evidence.onlySecond == null;
    }
}
