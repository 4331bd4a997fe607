package dev.firn.runtime.frontend.server;

import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.session.Identity;

/** The user behind a request to an {@link Endpoint}. */
public final class AuthenticatedUser {
    private final Instance firn;
    private final Identity identity;

    AuthenticatedUser(Instance firn, Identity identity) {
        this.firn = firn;
        this.identity = identity;
    }

    public Identity identity() {
        return identity;
    }

    /** Whether the user could still log in as for this request. It never blocks. */
    public boolean isValid() {
        return firn.logins().isValid(identity);
    }

    /** A new session as this user, under their default role. Close it. */
    public LocalConnection connect() {
        return firn.connect(identity);
    }
}
