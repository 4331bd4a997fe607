package dev.firn.planner.function;

import dev.firn.planner.function.value.Tag;

/** Pieces of executor SQL that know the canonical form of {@link Json}. Conditions are on {@code $0}. */
public final class VariantSql {
    private static final String MARK = "chr(" + (int) Tag.MARK + ")";

    /** Whether a value holds what JSON cannot spell, so that DuckDB's JSON functions cannot read it. */
    public static final String TAGGED = "contains($0, " + MARK + ")";

    /**
     * Whether DuckDB's JSON functions would fail on a value, or give its parts another spelling. They read every fraction as
     * a double, which changes floats, decimals of over 15 digits, and very small ones.
     */
    public static final String RESPELLED = "(" + TAGGED + " OR regexp_matches($0, '[\\d.]{17}|\\.000000'))";

    /** SQL's NULL as an element of an array. */
    public static final String UNDEFINED = start(Tag.UNDEFINED);

    private VariantSql() {}

    /** What every value with the tag starts with. */
    public static String start(Tag tag) {
        return "(" + MARK + " || '" + tag.letter() + "')";
    }

    /** A VARIANT, from SQL for its payload. */
    public static String tagged(Tag tag, String payload) {
        return "(" + start(tag) + " || " + payload + ")";
    }

    /** A VARIANT that may be NULL, as an element of an array. */
    public static String element(String variant) {
        return "COALESCE(" + variant + ", " + UNDEFINED + ")";
    }
}
