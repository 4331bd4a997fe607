package dev.firn.planner.catalog;

/** What REFRESH_MODE asks for. */
public enum RefreshMode {
    AUTO,
    ADAPTIVE,
    INCREMENTAL,
    FULL
}
