package dev.firn.actors.api;

/** Anything that may travel between nodes. */
public interface Message {
    int MAX_BYTES = 64 * 1024;
}
