package dev.firn.planner.syntax;

import java.util.List;

/** A key constraint, written on a column or on the table. It is information only. */
public record Key(Kind kind, List<Name> columns) {
    public enum Kind {
        PRIMARY,
        UNIQUE,
        FOREIGN
    }
}
