package dev.firn.runtime;

import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.session.Identity;

/** Reaches behind a public {@link Firn}, for tests of the server, of logins and of the node. */
public final class TestAccess {
    private TestAccess() {}

    public static Instance instance(Firn firn) {
        return firn.instance;
    }

    /** A new session for a user who has logged in. */
    public static Connection connect(Firn firn, Identity identity) {
        return new Connection(firn.instance.connect(identity), firn.system());
    }
}
