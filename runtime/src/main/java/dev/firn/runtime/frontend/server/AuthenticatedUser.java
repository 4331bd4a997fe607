package dev.firn.runtime.frontend.server;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.internal.Internals;
import dev.firn.runtime.session.Identity;

/** The user behind a request to an {@link Endpoint}. */
public final class AuthenticatedUser {
    private final Firn firn;
    private final Identity identity;

    AuthenticatedUser(Firn firn, Identity identity) {
        this.firn = firn;
        this.identity = identity;
    }

    public Identity identity() {
        return identity;
    }

    /** Whether the user could still log in as for this request. It never blocks. */
    public boolean isValid() {
        return Internals.logins(firn).isValid(identity);
    }

    /** A new session as this user, under their default role. Close it. */
    public Connection connect() {
        return Internals.connect(firn, identity);
    }
}
