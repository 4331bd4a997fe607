package dev.firn.persistence.load.memory;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * An immutable file of sorted entries, as a memory refers to it.
 *
 * @param stamp of the commit that added the file. Its own entries were written without it
 * @param until later entries are hidden, since the table is a clone of an earlier version
 * @param expires when its last entry does
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"name", "entries", "stamp", "until", "expires"})
record LoadSegment(String name, long entries, long stamp, long until, long expires) {
    LoadSegment committedAt(long commit) {
        return stamp == LoadMemory.UNCOMMITTED ? new LoadSegment(name, entries, commit, until, expires) : this;
    }

    LoadSegment asOf(long instant) {
        return stamp <= instant ? this : new LoadSegment(name, entries, stamp, Math.min(until, instant), expires);
    }
}
