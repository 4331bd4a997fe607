package dev.firn.runtime.ddl;

import dev.firn.runtime.session.Handlers;

/**
 * Statements and kinds of object from a package that itself uses the public API, as a command does. List it in {@code
 * META-INF/services}.
 */
public interface Extension {
    void register(Handlers handlers, Kinds kinds);
}
