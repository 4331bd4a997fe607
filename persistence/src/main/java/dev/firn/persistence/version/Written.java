package dev.firn.persistence.version;

import org.jspecify.annotations.Nullable;

/**
 * What a writer hands to the table.
 *
 * @param rows the visible change as Arrow IPC of at most {@link #MAX_ROW_BYTES}; none if it is larger
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record Written(Edit edit, byte @Nullable [] rows) {
    public static final int MAX_ROW_BYTES = 48 * 1024;
}
