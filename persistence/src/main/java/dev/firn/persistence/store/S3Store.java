package dev.firn.persistence.store;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** A store in a bucket. A folder of this node alone mirrors it, and holds copies of the files in recent use. */
public final class S3Store implements Store {
    private static final int PARALLEL_FETCHES = 8;

    private final Buckets buckets;
    private final S3Url location;
    private final Path mirror;
    private final Cache cache;
    private final Store local = new FolderStore();
    private final FileWorkers fetches = new FileWorkers(PARALLEL_FETCHES);

    /** Empties the mirror: a file that a crash left there may be torn. */
    public S3Store(Buckets buckets, S3Url location, Path mirror, long cacheBytes) throws IOException {
        this.buckets = buckets;
        this.location = location.asFolder();
        this.mirror = mirror.toAbsolutePath().normalize();
        this.cache = new Cache(cacheBytes);
        local.drop(mirror);
        Files.createDirectories(mirror);
    }

    /** Where a path of the mirror is in the bucket. */
    public S3Url url(Path path) {
        return location.plus(
                mirror.relativize(path.toAbsolutePath().normalize()).toString().replace('\\', '/'));
    }

    @Override
    public void keep(Path written) throws IOException {
        if (!Files.isDirectory(written)) {
            long size = Files.size(written);
            buckets.put(url(written), written);
            cache.add(written, size);
        }
    }

    @Override
    public Runnable borrow(List<Path> files) throws IOException {
        cache.pin(files);
        try {
            fetches.forEach(Lists.filter(files, file -> !Files.exists(file)), file -> {
                if (!Files.exists(file)) {
                    fetch(file);
                }
            });
        } catch (IOException | RuntimeException e) {
            cache.unpin(files);
            throw e;
        }
        return () -> cache.unpin(files);
    }

    @Override
    public boolean fetchAgain(Path file) throws IOException {
        fetches.forEach(List.of(file), this::fetch);
        return true;
    }

    @Override
    public InputStream openOriginal(Path file) throws IOException {
        Path draft = draft();
        try {
            if (!buckets.get(url(file), draft)) {
                throw new NoSuchFileException(url(file).toString());
            }
            return Files.newInputStream(draft);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public Instant modified(Path file) throws IOException {
        return buckets.head(url(file))
                .orElseThrow(() -> new NoSuchFileException(url(file).toString()))
                .modified();
    }

    private Path draft() {
        return mirror.resolve(FolderStore.UNFINISHED + UUID.randomUUID());
    }

    private void fetch(Path file) throws IOException {
        Path draft = draft();
        try {
            if (buckets.get(url(file), draft)) {
                long size = Files.size(draft);
                Files.createDirectories(requireNonNull(file.getParent()));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                cache.add(file, size);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Includes files that were written here and never uploaded, so that a sweep finds them. */
    @Override
    public List<String> list(Path folder) throws IOException {
        Set<String> names = new TreeSet<>(local.list(folder));
        walk(folder)
                .forEach(file -> names.add(folder.relativize(file).getName(0).toString()));
        return List.copyOf(names);
    }

    @Override
    public List<Path> walk(Path folder) throws IOException {
        S3Url prefix = url(folder).asFolder();
        return buckets.list(prefix).stream()
                .map(entry -> entry.url().key().substring(prefix.key().length()))
                .filter(name -> !name.isEmpty() && !name.startsWith("/") && !name.endsWith("/") && S3Url.isPlain(name))
                .map(folder::resolve)
                .toList();
    }

    @Override
    public void share(Path file, Path name) throws IOException {
        buckets.copy(url(file), url(name));
    }

    @Override
    public void delete(Path file) throws IOException {
        buckets.delete(url(file));
        cache.forget(file);
        local.delete(file);
    }

    @Override
    public void drop(Path folder) throws IOException {
        for (Path file : walk(folder)) {
            delete(file);
        }
        local.drop(folder);
    }
}
