package dev.firn.persistence.migration;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.load.stage.StagedVersion;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives the files of internal stages names with their checksums. Format 1 kept each under the name that it was given.
 * Each step is one rename or copy, so it can go on from wherever it has stopped.
 *
 * @param root of the store
 */
record StageConversion(Store store, Path root) {
    /** Where a file waits while a folder takes its name. No listing of the stage shows it. */
    private static final String ASIDE = FolderStore.UNFINISHED + "upgrade";

    /** Gives what all staged files are by then, each under the path that it had in format 1. */
    Map<Path, StagedVersion> run() {
        Map<Path, StagedVersion> versions = new HashMap<>();
        try {
            for (Path file : files()) {
                Optional<Path> stage = stageOf(root.relativize(file)).map(root::resolve);
                if (stage.isPresent()
                        && StagedVersion.witnessedBy(file.toString()).isEmpty()
                        && !String.valueOf(file.getFileName()).startsWith(FolderStore.UNFINISHED)) {
                    StagedVersion version = convert(stage.get(), file);
                    store.write(stage.get().resolve(version.witness()), new byte[0]);
                    versions.put(stage.get().resolve(version.file()), version);
                }
            }
            return versions;
        } catch (IOException e) {
            throw Io.failure(
                    e,
                    "Could not upgrade the stages (" + e + "). Check the store and its free space, and start again.");
        }
    }

    /** It leaves out the tables' other files, which can be a million. */
    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>(store.walk(root.resolve("stages")));
        for (String table : store.list(root.resolve("tables"))) {
            Path folder = root.resolve("tables").resolve(table);
            if (!Files.isRegularFile(folder)) {
                files.addAll(store.walk(folder.resolve("stage")));
            }
        }
        return files;
    }

    private static Optional<Path> stageOf(Path file) {
        int depth = file.startsWith("stages") ? 2 : 3;
        return file.getNameCount() > depth && (depth == 2 || file.subpath(0, 3).endsWith("stage"))
                ? Optional.of(file.subpath(0, depth))
                : Optional.empty();
    }

    private StagedVersion convert(Path stage, Path file) throws IOException {
        Path aside = stage.resolve(ASIDE);
        String name = (file.startsWith(aside) ? aside : stage).relativize(file).toString();
        Optional<StagedVersion> converted = StagedVersion.parse(name);
        if (converted.isPresent()) {
            return converted.get();
        }
        StagedVersion.Digest digest = new StagedVersion.Digest();
        try (InputStream in = store.openOriginal(file)) {
            in.transferTo(digest.of(OutputStream.nullOutputStream()));
        }
        // COPY goes by a file's age once it has forgotten the load.
        StagedVersion version = digest.version(name, Math.max(0, Micros.of(store.modified(file))));
        Path target = stage.resolve(version.name());
        if (Files.exists(file)) {
            move(file, aside.resolve(name));
            move(aside.resolve(name), target);
        } else {
            // In a bucket, one key may be the start of another.
            store.share(file, target);
            store.delete(file);
        }
        return version;
    }

    private static void move(Path from, Path to) throws IOException {
        Path folder = requireNonNull(to.getParent());
        FolderStore.createSynced(folder);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        FolderStore.sync(folder);
    }
}
