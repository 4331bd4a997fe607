package dev.firn.planner.vector;

/** A step cannot run in the JVM, and so goes to DuckDB. The message is the reason that the history shows. */
public final class BeyondInline extends RuntimeException {
    /** The reason after an error, or where a Java form leaves a value to DuckDB. */
    public static final String VALUE = "an unusual value";

    private static final long serialVersionUID = 1L;

    public BeyondInline(String reason) {
        super(reason, null, false, false);
    }

    public static BeyondInline size() {
        return new BeyondInline("a large step");
    }
}
