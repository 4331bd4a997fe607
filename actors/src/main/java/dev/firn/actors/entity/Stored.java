package dev.firn.actors.entity;

import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.journal.StoredCommit;
import org.jspecify.annotations.Nullable;

/** An event or a state, encoded. The format is a name and a version, such as {@code committed/1}. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
record Stored(String format, byte[] payload, @Nullable StoredCommit commit) {
    Stored(String format, byte[] payload) {
        this(format, payload, null);
    }

    static Stored of(JournalEntry entry) {
        return new Stored(entry.format(), entry.payload());
    }

    JournalEntry at(long sequence) {
        return new JournalEntry(sequence, format, payload, commit);
    }
}
