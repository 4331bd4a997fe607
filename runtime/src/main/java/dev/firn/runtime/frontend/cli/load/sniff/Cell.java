package dev.firn.runtime.frontend.cli.load.sniff;

/** A value as the file has it, and the line that it is on. */
record Cell(String text, Origin origin, long line) {
    private static final int SHOWN_LENGTH = 60;

    enum Origin {
        /** A CSV field, which may spell anything. */
        FIELD,
        /** A JSON string, which may spell a date but is no number unless the column says so. */
        STRING,
        /** A JSON number or boolean. */
        LITERAL,
        /** A JSON object or array. */
        NESTED
    }

    /** Whether a message shows it whole. */
    boolean isShort() {
        return text.length() <= SHOWN_LENGTH;
    }

    String quoted() {
        return "'" + (isShort() ? text : text.substring(0, SHOWN_LENGTH) + "...") + "'";
    }

    /** For messages. */
    @Override
    public String toString() {
        return quoted() + " on line " + line;
    }
}
