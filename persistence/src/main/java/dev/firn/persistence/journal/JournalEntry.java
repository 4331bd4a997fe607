package dev.firn.persistence.journal;

/**
 * An event, or a snapshot of the state after one.
 *
 * @param sequence counts an actor's events from 1
 * @param format says what the payload is, and in which version
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record JournalEntry(long sequence, String format, byte[] payload) {}
