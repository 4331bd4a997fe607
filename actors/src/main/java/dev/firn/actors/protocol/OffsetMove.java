package dev.firn.actors.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * Gives an {@link Offset} a new value, in the same commit as a change's rows.
 *
 * @param expected the commit is refused with CONFLICT unless this is the offset's value; none to replace any
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never changed, and are compared by content.
public record OffsetMove(String name, byte @Nullable [] expected, byte[] value) {
    public static final int MAX_NAME_BYTES = 128;
    public static final int MAX_VALUE_BYTES = 8 * 1024;

    /** What the names of an offset's fields, its stamp and the lengths take in a message. */
    private static final int FRAME_BYTES = 40;

    public OffsetMove(String name, byte @Nullable [] expected, byte[] value) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES || value.length > MAX_VALUE_BYTES) {
            throw new IllegalArgumentException("The name or the value of offset " + name + " is too long.");
        }
        this.name = name;
        this.expected = expected;
        this.value = value;
    }

    /** The one move that does what this and a later one of the same transaction do. */
    public OffsetMove then(OffsetMove later) {
        return new OffsetMove(name, expected, later.value);
    }

    /** The most that it takes of a message. */
    public int messageBytes() {
        return messageBytes(name, value) + (expected == null ? 0 : expected.length);
    }

    /** The most that an offset takes of a message. */
    public static int messageBytes(String name, byte[] value) {
        return FRAME_BYTES + name.getBytes(UTF_8).length + value.length;
    }
}
