package dev.firn.persistence.manifest;

import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.CancelScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One try at writing some files of a table. Their names start with the time at which it began, which is how a sweep
 * tells an abandoned attempt from a running one. Closed unfinished, it deletes what it wrote.
 */
public final class WriteAttempt implements AutoCloseable {
    private static final ExecutorService SYNCS = Executors.newCachedThreadPool(Threads.named("firn-sync"));

    private final TableFolders folders;
    private final String table;
    private final long startedAt;
    private final String prefix;
    private final List<CompletableFuture<Void>> syncs = new ArrayList<>();
    private int files;
    private boolean finished;

    WriteAttempt(TableFolders folders, String table, long startedAt, String prefix) {
        this.folders = folders;
        this.table = table;
        this.startedAt = startedAt;
        this.prefix = prefix;
    }

    /** When the attempt that wrote a file began; nothing for a file that is not Firn's. */
    public static OptionalLong startOf(String name) {
        return name.matches("\\d{1,18}-[0-9a-f]{16}-.*")
                ? OptionalLong.of(Long.parseLong(name.substring(0, name.indexOf('-'))))
                : OptionalLong.empty();
    }

    /** Deletes every file of the attempt that wrote the named one. */
    public static void discard(TableFolders folders, String table, String name) {
        String shared = name.substring(0, name.indexOf('-', name.indexOf('-') + 1) + 1);
        folders.list(table).stream()
                .filter(file -> file.startsWith(shared))
                .forEach(file -> folders.delete(table, file));
    }

    public long startedAt() {
        return startedAt;
    }

    public String table() {
        return table;
    }

    /** A name that no other attempt has, and that all its files start with. */
    public String name() {
        return prefix;
    }

    public boolean hasFiles() {
        return files > 0;
    }

    public Path folder() {
        return folders.folder(table);
    }

    /** A unique file name, without an extension. */
    public String newName() {
        try {
            if (files == 0 && !Files.isDirectory(folder())) {
                Files.createDirectories(folder());
                sync(Objects.requireNonNull(folder().getParent()));
            }
        } catch (IOException e) {
            throw TableFolders.failure(folder(), e);
        }
        return prefix + ++files;
    }

    /** Renames a written file after its checksum, starts syncing it in the background, and gives its name. */
    public String keep(Path written) {
        Path sealed = Io.get(() -> FileChecksum.seal(written), e -> TableFolders.failure(written, e));
        sync(sealed);
        return String.valueOf(sealed.getFileName());
    }

    private void sync(Path path) {

        syncs.add(CompletableFuture.runAsync(
                CancelScope.current().carried(() -> {
                    Io.run(() -> folders.store().keep(path), UncheckedIOException::new);
                }),
                SYNCS));
    }

    /** Links another table's files into this one under the same names.  */
    public void share(String other, Set<String> names) {
        newName();
        for (String name : names) {
            CancelScope.current().check();
            Path file = folders.folder(other).resolve(name);
            Io.run(
                    () -> folders.store().share(file, folder().resolve(name)),
                    e -> e instanceof NoSuchFileException
                            ? folders.store().damaged(file, Damage.LOST)
                            : TableFolders.failure(file, e));
        }
    }

    /** Writes a file that describes rows or other files, and gives its name. */
    public String describe(String ending, Object body) {
        Path path = Io.get(
                () -> folders.write(table, newName() + "." + ending, body), e -> TableFolders.failure(folder(), e));
        sync(path);
        return String.valueOf(path.getFileName());
    }

    /** Waits until every file is durable, and keeps them. */
    public void finish() {
        if (files > 0) {
            sync(folder());
        }
        try {
            syncs.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw TableFolders.failure(folder(), Objects.requireNonNullElse(e.getCause(), e));
        }
        finished = true;
    }

    @Override
    public void close() {
        if (!finished && files > 0) {
            discard(folders, table, prefix);
        }
    }
}
