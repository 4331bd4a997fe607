package dev.firn.persistence.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A store that hands out a file with a {@link FileChecksum} only if its bytes match. DuckDB opens borrowed files itself,
 * so those are read whole at their first use, and then trusted while the file system shows no change.
 */
public final class CheckedStore implements ForwardingStore {
    private static final int REMEMBERED = 50_000;

    /** A failing disk changes bytes and nothing else, so trust runs out. */
    private static final Duration TRUST = Duration.ofHours(1);

    /** Changes when a file is written to, replaced or downloaded again. */
    private record FileState(
            long size, FileTime modified, @Nullable Object key) {}

    private final Store store;
    private final Path root;
    private final Function<Damage, SqlException> reports;
    private final FileWorkers checks = new FileWorkers(Runtime.getRuntime().availableProcessors());
    private final LongAdder filesChecked = new LongAdder();
    private final Cache<Path, FileState> sound = CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED)
            .expireAfterWrite(TRUST)
            .build();

    /** {@code reports} hears of all damage that is met, and gives the error for it. */
    public CheckedStore(Store store, Path root, Function<Damage, SqlException> reports) {
        this.store = store;
        this.root = root;
        this.reports = reports;
    }

    @Override
    public Store store() {
        return store;
    }

    /** How many files have been read only to check them. */
    long filesChecked() {
        return filesChecked.sum();
    }

    /** The checksum has just been computed from the file. */
    @Override
    public void keep(Path written) throws IOException {
        if (checksum(written).isPresent()) {
            state(written).ifPresent(state -> sound.put(written, state));
        }
        store.keep(written);
    }

    @Override
    public Runnable borrow(List<Path> files) throws IOException {
        Runnable giveBack = store.borrow(files);
        try {
            checks.forEach(Lists.filter(files, file -> !isTrusted(file)), this::check);
            return giveBack;
        } catch (IOException | RuntimeException e) {
            giveBack.run();
            throw e;
        }
    }

    @Override
    public void distrust(List<Path> files) {
        sound.invalidateAll(files);
    }

    @Override
    public Optional<byte[]> read(Path file) throws IOException {
        Optional<byte[]> content = store.read(file);
        if (!matches(file, content) && store.fetchAgain(file)) {
            content = store.read(file);
        }
        if (!matches(file, content)) {
            throw damaged(file, Damage.CHANGED);
        }
        return content;
    }

    @Override
    public void delete(Path file) throws IOException {
        sound.invalidate(file);
        store.delete(file);
    }

    @Override
    public SqlException report(Damage damage) {
        return reports.apply(damage);
    }

    @Override
    public SqlException damaged(Path file, String state) {
        return report(Damage.ofFile(root, file, state));
    }

    private boolean isTrusted(Path file) {
        FileState known = sound.getIfPresent(file);
        return known == null ? checksum(file).isEmpty() : state(file).equals(Optional.of(known));
    }

    private void check(Path file) throws IOException {
        try {
            if (!isTrusted(file) && !passes(file) && !(store.fetchAgain(file) && passes(file))) {
                throw damaged(file, Damage.CHANGED);
            }
        } catch (NoSuchFileException e) {
            throw damaged(file, Damage.LOST);
        }
    }

    private boolean passes(Path file) throws IOException {
        Optional<FileState> before = state(file);
        filesChecked.increment();
        boolean passes = FileChecksum.of(file) == checksum(file).orElseThrow();
        before.filter(state -> passes).ifPresent(state -> sound.put(file, state));
        return passes;
    }

    private static boolean matches(Path file, Optional<byte[]> content) {
        OptionalInt expected = checksum(file);
        return expected.isEmpty() || content.isEmpty() || FileChecksum.of(content.get()) == expected.getAsInt();
    }

    private static OptionalInt checksum(Path file) {
        return FileChecksum.in(String.valueOf(file.getFileName()));
    }

    /** Empty for a file that cannot be reached. Reading it tells why. */
    private static Optional<FileState> state(Path file) {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(new FileState(found.size(), found.lastModifiedTime(), found.fileKey()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
