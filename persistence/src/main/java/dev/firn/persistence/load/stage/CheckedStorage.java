package dev.firn.persistence.load.stage;

import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of an internal stage, which are stored bytes like any others. Each is a folder with the name that it was
 * given, and its content is the latest {@link StagedVersion} in there. So one rename both replaces the content and
 * vouches for it.
 *
 * @param plain the folder or the part of a bucket that holds them
 * @param folder the same, as the store names it
 */
record CheckedStorage(PlainStorage plain, Store store, Path folder) implements StageStorage {
    private static final Logger LOG = LoggerFactory.getLogger(CheckedStorage.class);

    @Override
    public boolean exists() {
        return plain.exists();
    }

    @Override
    public Map<String, StagedFile.Bytes> list(String prefix, Predicate<String> wanted) {
        Map<String, StagedFile.Bytes> latest = new HashMap<>();
        versions(prefix, name -> name.startsWith(prefix) && wanted.test(name))
                .forEach(version -> latest.put(version.version.file(), version));
        return latest;
    }

    @Override
    public Optional<StagedFile.Bytes> find(String name) {
        return versionsOf(name).stream().reduce((earlier, later) -> later).map(StagedFile.Bytes.class::cast);
    }

    private List<Checked> versionsOf(String file) {
        return versions(file + "/", file::equals);
    }

    /** Oldest first. */
    private List<Checked> versions(String prefix, Predicate<String> files) {
        Map<String, StagedFile.Bytes> found = plain.list(
                prefix,
                name -> versionNamed(name)
                        .filter(version -> files.test(version.file()))
                        .isPresent());
        return found.keySet().stream()
                .flatMap(name -> versionNamed(name).stream())
                .distinct()
                .sorted(Comparator.comparing(StagedVersion::name))
                .map(version -> new Checked(version, found.get(version.name()), found.get(version.witness())))
                .toList();
    }

    private static Optional<StagedVersion> versionNamed(String name) {
        return StagedVersion.parse(name).or(() -> StagedVersion.witnessedBy(name));
    }

    @Override
    public Optional<StagedFile.Bytes> write(String name, StageLocation.Content content) {
        List<Checked> older = versionsOf(name);
        // Another node's clock may be ahead.
        long written =
                older.stream().mapToLong(old -> old.version.written() + 1).reduce(Micros.of(Instant.now()), Math::max);
        StagedVersion.Digest digest = new StagedVersion.Digest();
        Optional<StagedFile.Bytes> stored = name.isEmpty()
                ? Optional.empty()
                : plain.write(
                        name + "/",
                        out -> content.writeTo(digest.of(out)),
                        () -> digest.version(name, written).name());
        return stored.map(bytes -> {
            StagedVersion version = digest.version(name, written);
            Checked kept = new Checked(
                    version, bytes, plain.write(version.witness(), out -> {}).orElse(null));
            older.forEach(this::discard);
            return kept;
        });
    }

    /** Through the store, which keeps it while a backup runs that may not have seen the new version. */
    private void discard(Checked old) {
        try {
            old.deleteWitness();
            store.delete(folder.resolve(old.version.name()));
        } catch (IOException e) {
            LOG.warn("Cannot yet delete {} from {}", old.version.name(), folder, e);
        }
    }

    /** All but the content is known from the name, and the content is checked before it is first handed out. */
    private final class Checked implements StagedFile.Bytes {
        private final StagedVersion version;

        /** None if it is lost. */
        private final StagedFile.@Nullable Bytes stored;

        private final StagedFile.@Nullable Bytes witness;
        private volatile boolean sound;

        Checked(StagedVersion version, StagedFile.@Nullable Bytes stored, StagedFile.@Nullable Bytes witness) {
            this.version = version;
            this.stored = stored;
            this.witness = witness;
        }

        @Override
        public Path path() throws IOException {
            try {
                Path path = content().path();
                // The low half is the CRC32C, and a cancelled statement stops reading.
                if (!sound && (int) Checksums.read(path) != version.crc()) {
                    throw damaged(Damage.CHANGED);
                }
                sound = true;
                return path;
            } catch (NoSuchFileException e) {
                throw new IOException("it was replaced or removed while the statement ran", e);
            }
        }

        /** A listing that runs beside a PUT or a REMOVE can see just the witness, so this looks again. */
        private StagedFile.Bytes content() throws NoSuchFileException {
            Optional<StagedFile.Bytes> found = Optional.ofNullable(stored).or(() -> plain.find(version.name()));
            if (found.isEmpty() && plain.find(version.witness()).isPresent()) {
                throw damaged(Damage.LOST);
            }
            return found.orElseThrow(() -> new NoSuchFileException(version.name()));
        }

        private SqlException damaged(String state) {
            return Damage.behind(store.damaged(folder.resolve(version.name()), state))
                    .orElseThrow()
                    .error("PUT the file again with OVERWRITE = TRUE, or REMOVE it.");
        }

        private void deleteWitness() throws IOException {
            if (witness != null) {
                witness.delete();
            }
        }

        @Override
        public long size() {
            return version.size();
        }

        @Override
        public Instant modified() {
            return Micros.toInstant(version.written());
        }

        @Override
        public long checksum() {
            return version.checksum();
        }

        @Override
        public boolean hasChecksum(long checksum) throws IOException {
            return checksum() == checksum || content().hasChecksum(checksum);
        }

        @Override
        public String md5() {
            return version.md5();
        }

        @Override
        public boolean unchanged() {
            return find(version.file()).filter(this::equals).isPresent();
        }

        /** The oldest goes first, so that a crash cannot bring one back. A version written since stays. */
        @Override
        public void delete() throws IOException {
            for (Checked each : versionsOf(version.file())) {
                if (each.version.name().compareTo(version.name()) <= 0) {
                    each.deleteWitness();
                    if (each.stored != null) {
                        each.stored.delete();
                    }
                }
            }
            plain.deleteIfEmpty(version.file());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Checked checked && version.equals(checked.version);
        }

        @Override
        public int hashCode() {
            return version.hashCode();
        }
    }
}
