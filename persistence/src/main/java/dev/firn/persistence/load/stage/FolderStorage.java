package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.stage.StageLocation.Content;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A folder. Names are only ever compared as text with what it holds, so dots and wildcards in them mean nothing and
 * cannot lead out of it.
 *
 * @param label what stands before a file's name in messages
 */
record FolderStorage(Path root, String label) implements PlainStorage {
    private static final int ATTEMPTS = 5;

    @Override
    public boolean exists() {
        return Files.isDirectory(root);
    }

    @Override
    public Map<String, StagedFile.Bytes> list(String prefix, Predicate<String> wanted) {
        String above = prefix.substring(0, prefix.lastIndexOf('/') + 1);
        Map<String, StagedFile.Bytes> files = new HashMap<>();
        resolve(above).filter(Files::isDirectory).ifPresent(start -> collect(start, above, prefix, files, wanted));
        return files;
    }

    private void collect(
            Path folder, String above, String prefix, Map<String, StagedFile.Bytes> files, Predicate<String> wanted) {
        Set<String> seen = new HashSet<>();
        try {
            // An entry that has gone since it was listed may have been replaced by one that was not.
            for (boolean again = true; again; ) {
                again = false;
                for (String last : Lists.filter(new FolderStore().list(folder), seen::add)) {
                    CancelScope.current().check();
                    if ((above + last).startsWith(prefix) && !last.startsWith(FolderStore.UNFINISHED)) {
                        again |= !collectEntry(folder.resolve(last), above + last, prefix, files, wanted);
                    }
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("list", label + above, e);
        }
    }

    /** False if the entry is gone. */
    private boolean collectEntry(
            Path entry, String name, String prefix, Map<String, StagedFile.Bytes> files, Predicate<String> wanted) {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            collect(entry, name + "/", prefix, files, wanted);
            return true;
        }
        if (!Files.isRegularFile(entry)) {
            return Files.exists(entry, LinkOption.NOFOLLOW_LINKS);
        }
        if (!wanted.test(name)) {
            return true;
        }
        Optional<StagedFile.Bytes> found = describe(name, entry);
        found.ifPresent(bytes -> files.put(name, bytes));
        return found.isPresent();
    }

    @Override
    public Optional<StagedFile.Bytes> find(String name) {
        return resolve(name).filter(Files::isRegularFile).flatMap(path -> describe(name, path));
    }

    private Optional<StagedFile.Bytes> describe(String name, Path path) {
        try {
            requireInside(path, name);
            return Optional.of(LocalBytes.of(path));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw FileErrors.cannot("read", label + name, e);
        }
    }

    private void requireInside(Path existing, String name) throws IOException {
        if (!existing.toRealPath().startsWith(root.toRealPath())) {
            throw new SqlException(
                    ErrorCode.BAD_FILE,
                    "'" + label + name
                            + "' follows a link out of the stage. Make a stage for the folder that it leads to.");
        }
    }

    @Override
    public Optional<StagedFile.Bytes> write(String start, Content content, Supplier<String> name) {
        return resolve(start.substring(0, start.lastIndexOf('/') + 1))
                .flatMap(folder -> write(folder, start.replaceFirst("/$", ""), content, name));
    }

    private Optional<StagedFile.Bytes> write(Path folder, String shown, Content content, Supplier<String> name) {
        Path unfinished = folder.resolve(FolderStore.UNFINISHED + UUID.randomUUID());
        try {
            try {
                try (OutputStream out = create(unfinished, shown)) {
                    content.writeTo(out);
                }
                Optional<Path> target = resolve(name.get()).filter(path -> !path.equals(folder));
                if (target.isEmpty()) {
                    return Optional.empty();
                }
                FolderStore.sync(unfinished);
                LocalBytes written = LocalBytes.of(unfinished).at(target.get());
                Files.move(unfinished, target.get(), StandardCopyOption.ATOMIC_MOVE);
                for (Path made = folder; made != null && made.startsWith(root); made = made.getParent()) {
                    FolderStore.sync(made);
                }
                return Optional.of(written);
            } finally {
                Files.deleteIfExists(unfinished);
            }
        } catch (IOException e) {
            throw FileErrors.cannot("write", label + shown, e);
        }
    }

    /** Makes the folders above the file too. Until it is there, {@link #deleteIfEmpty} may take one away again. */
    private OutputStream create(Path file, String shown) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                FolderStore.createSynced(root);
                Path made = root;
                for (Path step : root.relativize(Objects.requireNonNull(file.getParent()))) {
                    made = made.resolve(step);
                    requireInside(Files.isDirectory(made) ? made : Files.createDirectories(made), shown);
                }
                return Files.newOutputStream(file);
            } catch (NoSuchFileException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void deleteIfEmpty(String folder) throws IOException {
        try {
            Files.deleteIfExists(root.resolve(folder));
        } catch (DirectoryNotEmptyException e) {
            // Another file has come meanwhile.
        }
    }

    /** Empty for a name with a segment of dots, or one that the file system cannot represent. */
    private Optional<Path> resolve(String name) {
        try {
            return Optional.of(name).filter(S3Url::isPlain).map(root::resolve).filter(path -> path.startsWith(root));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
