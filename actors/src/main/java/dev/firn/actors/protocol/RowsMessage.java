package dev.firn.actors.protocol;

/** A message that can have a commit's rows in it, and may therefore be larger than the others. */
public interface RowsMessage extends Message {
    /** A little under the frame size in {@code firn-node.conf}. */
    int MAX_BYTES = 1984 * 1024;
}
