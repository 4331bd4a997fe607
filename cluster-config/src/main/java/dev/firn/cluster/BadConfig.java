package dev.firn.cluster;

/** A mistake in a node's configuration. The message says where it is, and what to write. */
public final class BadConfig extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadConfig(String message) {
        super(message);
    }
}
