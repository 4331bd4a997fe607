package dev.firn.runtime.statement.access;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Salted, slow hashes, stored as {@code scheme$rounds$salt$hash} so that the cost can rise later. */
final class Passwords {
    private static final int MAX_LENGTH = 256;
    private static final String SCHEME = "pbkdf2-sha512";
    private static final int ROUNDS = 210_000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Passwords() {}

    static String hash(String password) {
        if (password.isEmpty() || password.length() > MAX_LENGTH) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, "A password must have from 1 to " + MAX_LENGTH + " characters.");
        }
        byte[] salt = new byte[16];
        RANDOM.nextBytes(salt);
        Base64.Encoder text = Base64.getEncoder();
        return SCHEME + "$" + ROUNDS + "$" + text.encodeToString(salt) + "$"
                + text.encodeToString(derive(password, salt, ROUNDS));
    }

    /** Takes just as long when there is no stored hash, so that timing does not reveal which users exist. */
    static boolean matches(String password, @Nullable String stored) {
        if (password.isEmpty() || password.length() > MAX_LENGTH) {
            return false;
        }
        if (stored == null) {
            derive(password, new byte[16], ROUNDS);
            return false;
        }
        String[] parts = stored.split("\\$", -1);
        Base64.Decoder bytes = Base64.getDecoder();
        return parts[0].equals(SCHEME)
                && MessageDigest.isEqual(
                        bytes.decode(parts[3]), derive(password, bytes.decode(parts[2]), Integer.parseInt(parts[1])));
    }

    private static byte[] derive(String password, byte[] salt, int rounds) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, 512))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has PBKDF2", e);
        }
    }
}
