package dev.firn.planner.change;

/** The two ends of a refresh. */
public enum RefreshEnd {
    BEFORE,
    AFTER
}
