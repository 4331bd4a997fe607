package dev.firn.persistence.backup;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** All that a deployment or a backup holds: a journal, and the files under a root. A backup is a copy of both. */
public record DeploymentData(Journal journal, Store store, Path root) {
    /** The entries of a data folder that are no part of its store. */
    private static final Set<String> NOT_STORED = Set.of("journal", "local", "lost+found", DeploymentId.FILE);

    /** How much was copied. */
    public record Copied(long events, long files, long bytes) {}

    /** Copies a consistent snapshot of this data, which nodes may be changing meanwhile. */
    public Copied backUpTo(DeploymentData empty) {
        check(empty);
        try (BackupHold hold = new BackupHold(journal)) {
            return copy(empty, () -> {
                new CopyMark(empty.journal).set();
                hold.renew();
            });
        }
    }

    /**
     * Copies this data, which nothing may be changing.
     *
     * @param replaces whether the copy takes the place of the original, and so needs no {@link CopyMark}
     */
    public Copied restoreTo(DeploymentData empty, boolean replaces) {
        check(empty);
        CopyMark mark = new CopyMark(empty.journal);
        return copy(empty, replaces ? mark::clear : mark::set);
    }

    /** Refuses an incomplete source, an unknown format or a target in use, before anything is written. */
    private void check(DeploymentData target) {
        try {
            if (DeploymentId.in(store, root).isEmpty()) {
                throw new SqlException(
                        ErrorCode.STORAGE,
                        "There is nothing to copy: no node has run here, or the backup was not finished.");
            }
            DeploymentId.pair(journal, store, root);
            if (!target.journal.isEmpty()
                    || target.store.read(target.root.resolve(DeploymentId.FILE)).isPresent()) {
                throw new SqlException(
                        ErrorCode.ALREADY_EXISTS,
                        "The destination already holds data, and is left as it is. Name a new folder, and an empty"
                                + " database and bucket path if it has those.");
            }

        } catch (IOException e) {
            throw Io.failure(e, "Nothing was copied: " + e);
        }
    }

    /** The journal is copied first, so every file it names exists. The id is last, so no node opens a partial copy. */
    private Copied copy(DeploymentData target, Runnable finish) {
        try {
            long events = journal.copyTo(target.journal, actor -> !actor.equals(BackupHold.REGISTER));
            long files = 0;
            long bytes = 0;
            for (Path file : files()) {
                OptionalLong size = copy(file, target);
                files += size.isPresent() ? 1 : 0;
                bytes += size.orElse(0);
            }
            finish.run();
            target.store.write(
                    target.root.resolve(DeploymentId.FILE),
                    store.read(root.resolve(DeploymentId.FILE)).orElseThrow());
            return new Copied(events, files, bytes);
        } catch (IOException e) {
            throw Io.failure(
                    e, "The copy failed, and cannot be used: " + e + ". Empty the destination, and try again.");
        }
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : store.list(root)) {
            if (!NOT_STORED.contains(name) && !Files.isRegularFile(root.resolve(name))) {
                files.addAll(store.walk(root.resolve(name)));
            }
        }
        return Lists.filter(files, file -> !String.valueOf(file.getFileName()).startsWith(FolderStore.UNFINISHED));
    }

    /** Empty if the file has been deleted meanwhile, as a staged file or that of a failed write may be. */
    private OptionalLong copy(Path file, DeploymentData target) throws IOException {
        Path copy = target.root.resolve(root.relativize(file));
        Path folder = requireNonNull(copy.getParent());
        FolderStore.createSynced(folder);
        Runnable giveBack = store.borrow(List.of(file));
        try {
            Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
        } catch (NoSuchFileException e) {
            if (Files.exists(file)) {
                throw e;
            }
            return OptionalLong.empty();
        } finally {
            giveBack.run();
        }
        long size = Files.size(copy);
        target.store.keep(copy);
        target.store.keep(folder);
        return OptionalLong.of(size);
    }
}
