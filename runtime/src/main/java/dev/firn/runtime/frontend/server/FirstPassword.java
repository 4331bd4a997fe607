package dev.firn.runtime.frontend.server;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.statement.access.Logins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives the administrator a password at a server's first start. There is no default one. */
public final class FirstPassword {
    private static final String FILE = "admin-password";

    private FirstPassword() {}

    /** Takes the given password, or makes one and gives the file that it is in. Later starts change nothing. */
    public static Optional<Path> ensure(Instance firn, @Nullable String given) {
        Logins logins = firn.logins();
        if (!logins.administratorNeedsPassword()) {
            return Optional.empty();
        } else if (given != null && !given.isEmpty()) {
            logins.setFirstPassword(given);
            return Optional.empty();
        }
        byte[] random = new byte[16];
        new SecureRandom().nextBytes(random);
        String password = HexFormat.of().formatHex(random);
        try {
            // On disk before it is set, so that no crash loses it. Only its owner can read a temporary file.
            Path draft = Files.createTempFile(firn.engine().folder(), FILE + ".", "");
            Files.writeString(draft, password + "\n", StandardOpenOption.SYNC);
            if (!logins.setFirstPassword(password)) {
                // Another node was first.
                Files.delete(draft);
                return Optional.empty();
            }
            return Optional.of(Files.move(draft, draft.resolveSibling(FILE), StandardCopyOption.ATOMIC_MOVE));
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.STORAGE, "The administrator's password could not be saved. Set FIRN_PASSWORD.");
        }
    }
}
