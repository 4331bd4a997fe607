package dev.firn.planner.change;

/** Whether rows are read as the last refresh saw them, or as this one does. */
public enum RefreshEnd {
    BEFORE,
    AFTER
}
