package dev.firn.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Map;

/** Mutual TLS between nodes, from two PKCS #12 files with one password. */
public record Tls(Path keyStore, Path trustStore, String password) {
    static Tls read(Section section) {
        Tls tls = new Tls(
                Path.of(section.required("key-store", "a PKCS #12 file with this node's key and certificate")),
                Path.of(section.required("trust-store", "a PKCS #12 file with the certificate that signed the nodes'")),
                section.required("password", "the password of both files"));
        tls.check(section, "key-store", tls.keyStore, true);
        tls.check(section, "trust-store", tls.trustStore, false);
        return tls;
    }

    private void check(Section section, String name, Path file, boolean needsKey) {
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
            for (String alias : Collections.list(store.aliases())) {
                if (!needsKey || store.isKeyEntry(alias)) {
                    return;
                }
            }
            throw section.bad(name, "holds no " + (needsKey ? "private key" : "trusted certificate") + ".");
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw section.bad(name, "cannot be read: " + e.getMessage());
        }
    }

    Map<String, Object> akka() {
        String engine = "akka.remote.artery.ssl.config-ssl-engine.";
        return Map.of(
                "akka.remote.artery.transport",
                "tls-tcp",
                engine + "key-store",
                keyStore.toString(),
                engine + "trust-store",
                trustStore.toString(),
                engine + "key-store-password",
                password,
                engine + "key-password",
                password,
                engine + "trust-store-password",
                password);
    }

    @Override
    public String toString() {
        return "Tls[" + keyStore + ", " + trustStore + "]";
    }
}
