package dev.firn.persistence.journal;

/** The bytes of a table's commit. They are written with an event, and trimmed apart from it. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record StoredCommit(String table, long sequence, byte[] payload) {}
