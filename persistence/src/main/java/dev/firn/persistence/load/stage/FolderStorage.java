package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.stage.StageLocation.Content;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A folder. Names are only ever compared as text with what it holds, so dots and wildcards in them mean nothing and
 * cannot lead out of it.
 *
 * @param label what stands before a file's name in messages
 */
record FolderStorage(Path root, String label) implements StageStorage {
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
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                CancelScope.current().check();
                String last = entry.getFileName().toString();
                String name = above + last;
                if (!name.startsWith(prefix) || last.startsWith(FolderStore.UNFINISHED)) {
                    continue;
                }
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    collect(entry, name + "/", prefix, files, wanted);
                } else if (Files.isRegularFile(entry) && wanted.test(name)) {
                    files.put(name, describe(name, entry));
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("list", label + above, e);
        }
    }

    @Override
    public Optional<StagedFile.Bytes> find(String name) {
        return resolve(name).filter(Files::isRegularFile).map(path -> describe(name, path));
    }

    private StagedFile.Bytes describe(String name, Path path) {
        try {
            requireInside(path, name);
            return LocalBytes.of(path);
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
    public Optional<StagedFile.Bytes> write(String name, Content content) {
        return resolve(name).filter(path -> !path.equals(root)).map(target -> write(name, target, content));
    }

    private StagedFile.Bytes write(String name, Path target, Content content) {
        Path folder = Objects.requireNonNull(target.getParent());
        Path unfinished = folder.resolve(FolderStore.UNFINISHED + UUID.randomUUID());
        try {
            Path made = Files.isDirectory(root) ? root : Files.createDirectories(root);
            for (Path step : root.relativize(folder)) {
                made = made.resolve(step);
                requireInside(Files.isDirectory(made) ? made : Files.createDirectories(made), name);
            }
            try {
                try (OutputStream out = Files.newOutputStream(unfinished)) {
                    content.writeTo(out);
                }
                FolderStore.sync(unfinished);
                Files.move(unfinished, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(unfinished);
            }
            for (Path changed = folder; changed != null && changed.startsWith(root); changed = changed.getParent()) {
                FolderStore.sync(changed);
            }
        } catch (IOException e) {
            throw FileErrors.cannot("write", label + name, e);
        }
        return describe(name, target);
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
