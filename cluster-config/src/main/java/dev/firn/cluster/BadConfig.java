package dev.firn.cluster;

import com.typesafe.config.ConfigException;

/** A mistake in a node's configuration. The message says where it is, and what to write. */
final class BadConfig extends ConfigException {
    private static final long serialVersionUID = 1;

    BadConfig(String message) {
        super(message);
    }
}
