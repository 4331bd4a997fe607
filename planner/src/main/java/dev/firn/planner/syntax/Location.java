package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import org.jspecify.annotations.Nullable;

/**
 * Where files are.
 *
 * @param name the stage's or the table's; none for the other kinds
 * @param path what follows the name and its slash, as written, perhaps nothing; for a URL, all of it
 */
public record Location(Kind kind, @Nullable Name name, String path, Position position) {
    public enum Kind {
        /** {@code @stage/path}. */
        STAGE,
        /** {@code @%table/path}. */
        TABLE,
        /** {@code @~/path}. */
        USER,
        /** {@code 'file:///folder/'}. */
        URL
    }
}
