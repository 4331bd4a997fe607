package dev.firn.planner.plan;

/** How much the errors of printed SQL say of where they arose. */
public enum ErrorDetail {
    /** Nothing, so that the text does not depend on the names of columns. */
    NONE,
    /** The errors that Firn raises name the function and the columns. It costs no time. */
    RAISED,
    /** So do DuckDB's own, such as an overflow. Each call then runs under TRY, which is slower. */
    ALL
}
