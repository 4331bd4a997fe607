package dev.firn.actors.entity;

import dev.firn.persistence.journal.JournalEntry;

/** An event or a state, encoded. The format is a name and a version, such as {@code committed/1}. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
record Stored(String format, byte[] payload) {
    static Stored of(JournalEntry entry) {
        return new Stored(entry.format(), entry.payload());
    }

    JournalEntry at(long sequence) {
        return new JournalEntry(sequence, format, payload);
    }
}
