package dev.firn.actors.protocol;

import java.time.Duration;

/**
 * One of the cluster's histories. Its entries are records, stored by their components' names.
 *
 * @param name names its actor, and so is part of the journal's format
 * @param format raised when old entries no longer fit the type; a read that meets another format fails
 * @param retention how long entries are kept, unless the log fills up first
 */
public record HistoryLog<T>(String name, int format, Class<T> type, Duration retention) {
    /** The most that one entry may take, encoded. Cut long texts with {@link #clip}. */
    public static final int MAX_ENTRY_BYTES = 48 * 1024;

    private static final int MAX_TEXT = 8000;

    /** As much of a text as an entry should hold. */
    public static String clip(String text) {
        return clip(text, MAX_TEXT);
    }

    public static String clip(String text, int length) {
        return text.length() <= length ? text : text.substring(0, text.offsetByCodePoints(length, -3)) + "...";
    }
}
