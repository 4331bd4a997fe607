package dev.firn.actors.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A change to the one short text that a base table keeps beside its rows, such as the name of the file that lists what
 * COPY has loaded. A new table's note is empty.
 *
 * @param expected the commit is refused with CONFLICT unless this is the table's note; none to replace any
 */
public record Note(@Nullable String expected, String text) {
    public static final int MAX_LENGTH = 1024;

    public static final Note CLEAR = new Note(null, "");

    public Note {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A note holds at most " + MAX_LENGTH + " characters.");
        }
    }
}
