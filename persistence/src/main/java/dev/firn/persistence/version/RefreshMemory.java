package dev.firn.persistence.version;

import dev.firn.planner.delta.Outline;
import dev.firn.planner.type.Width;
import org.jspecify.annotations.Nullable;

/**
 * What one refresh tells the next. The dynamic table stores it with each commit.
 *
 * @param fingerprint of the plan and the rules that the hidden state was built for
 * @param width at which the refresh succeeded, and so at which the next incremental one starts
 * @param costs measurements of past refreshes
 * @param frozenWhere the condition whose rows the refresh left alone
 * @param outline of the plan, if it has one
 * @param stateUse none unless the hidden state is dropped, or has lately been built again
 */
public record RefreshMemory(
        String fingerprint,
        Width width,
        RefreshCosts costs,
        @Nullable String frozenWhere,
        @Nullable Outline outline,
        @Nullable StateUse stateUse) {
    /** Of rows that were taken over from another table, without hidden state. */
    public static final RefreshMemory CLONED = new RefreshMemory("cloned", Width.NARROW, RefreshCosts.UNKNOWN);

    private static final String SEPARATOR = "~";

    public RefreshMemory(String fingerprint, Width width, RefreshCosts costs) {
        this(fingerprint, width, costs, null, null, null);
    }

    public RefreshMemory under(String condition) {
        return new RefreshMemory(fingerprint, width, costs, condition, outline, stateUse);
    }

    /** For rows that were built by a plan with an input's formulas in it, and not by the definition's own. */
    public static String fingerprint(String definition, String plan) {
        return definition + SEPARATOR + plan;
    }

    public String definitionFingerprint() {
        return definitionOf(fingerprint);
    }

    public static String definitionOf(String fingerprint) {
        return fingerprint.split(SEPARATOR, 2)[0];
    }

    public String planFingerprint() {
        return fingerprint.substring(fingerprint.indexOf(SEPARATOR) + 1);
    }

    public boolean isCloned() {
        return fingerprint.equals(CLONED.fingerprint);
    }
}
