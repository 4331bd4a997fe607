package dev.firn.actors.protocol;

/** Anything that may travel between nodes. */
public interface Message {
    int MAX_BYTES = 64 * 1024;
}
