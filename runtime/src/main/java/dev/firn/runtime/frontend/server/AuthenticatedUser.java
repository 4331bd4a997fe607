package dev.firn.runtime.frontend.server;

import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.embedded.LocalConnection;
import dev.firn.runtime.session.Identity;

/** The user behind a request to an {@link Endpoint}. */
public record AuthenticatedUser(Instance firn, Identity identity) {
    /** Whether the login is still valid. It never blocks. */
    public boolean isValid() {
        return firn.logins().isValid(identity);
    }

    /** A new session as this user, under their default role. Close it. */
    public LocalConnection connect() {
        return firn.connect(identity);
    }
}
