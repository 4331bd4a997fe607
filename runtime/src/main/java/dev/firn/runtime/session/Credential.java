package dev.firn.runtime.session;

import dev.firn.planner.catalog.Definition;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The password with which a user logged in, known by its stored hash. A login lasts while that is the user's password. */
public final class Credential {
    private final Set<String> hashes = ConcurrentHashMap.newKeySet();

    public Credential(String hash) {
        hashes.add(hash);
    }

    /** Keeps this login good under a password that its own session is about to set. */
    public void extendTo(String hash) {
        hashes.add(hash);
    }

    boolean opens(Definition.User user) {
        return !user.disabled() && user.passwordHash() != null && hashes.contains(user.passwordHash());
    }
}
