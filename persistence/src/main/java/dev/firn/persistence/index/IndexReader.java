package dev.firn.persistence.index;

/** Who reads an index: one part of a table, at one version. */
public interface IndexReader {
    enum Presence {
        /** The reader has the row. */
        LIVE,
        /** It came after the reader's version. */
        LATER,
        /** A commit has removed it. If the reader's version still has it, that is in the history. */
        REMOVED
    }

    String table();

    int part();

    Standpoint standpoint();

    /** Whether the table has had that version. */
    boolean hasHad(Standpoint.Witness version);

    Presence presence(long position);

    /** Reads now all that {@link #presence} may need, so that other threads can call it. */
    void prepare();
}
