package dev.firn.planner.function;

import dev.firn.planner.type.SqlType;
import java.util.List;

/** Type names, and the type in which several values meet. */
public final class Types {

    private Types() {}

    /** The type for an upper-case name with single blanks, such as {@code DOUBLE PRECISION}, and the numbers after it. */
    public static SqlType named(String name, List<Integer> parameters) {
        throw new UnsupportedOperationException();
    }

    /** The type of a column of a set operation or of VALUES. It is NULL only if all are. */
    public static SqlType common(List<SqlType> types) {
        throw new UnsupportedOperationException();
    }

    /** The type that a table gives a column of this type: a bare NULL becomes text. */
    public static SqlType storable(SqlType type) {
        throw new UnsupportedOperationException();
    }
}
