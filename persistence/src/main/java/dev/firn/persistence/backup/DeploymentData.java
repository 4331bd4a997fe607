package dev.firn.persistence.backup;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.migration.Migration;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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

    /** Whether it is all of today's format. A copy of older data has a new journal, with the old entries in it. */
    public boolean isCurrent() {
        return Migration.isDone(journal, store, root);
    }

    /** Refuses data that is incomplete, or of an unknown format. */
    public void requirePaired() {
        if (Io.get(() -> DeploymentId.in(store, root), e -> Io.failure(e, "Cannot read the store: " + e))
                .isEmpty()) {
            throw new SqlException(
                    ErrorCode.STORAGE,
                    "The store lacks its file '" + DeploymentId.FILE
                            + "': no node has run here, the backup was not finished, or the file is lost.");
        }
        DeploymentId.pair(journal, store, root);
    }

    /** Refuses an unfit source or a target in use, before anything is written. */
    private void check(DeploymentData target) {
        requirePaired();
        try {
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
            // In order, so that a staged file that is being removed is not left out once its witness has been copied.
            for (Path file : files().stream().sorted().toList()) {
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

    /** Every file of the store, but for the one that pairs it with the journal. */
    public List<Path> files() throws IOException {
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
        // A damaged file is copied as it is: its name still gives it away, and the rest is worth having.
        try (InputStream original = store.openOriginal(file)) {
            Files.copy(original, copy);
            if (Files.exists(file)) {
                Files.setLastModifiedTime(copy, Files.getLastModifiedTime(file));
            }
        } catch (NoSuchFileException e) {
            if (!Files.isDirectory(folder)) {
                throw e;
            }
            Files.deleteIfExists(copy);
            return OptionalLong.empty();
        }
        long size = Files.size(copy);
        target.store.keep(copy);
        target.store.keep(folder);
        return OptionalLong.of(size);
    }
}
