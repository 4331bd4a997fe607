package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.stage.StageLocation.Content;
import dev.firn.persistence.store.Buckets;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.S3Url;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The objects of a bucket beneath a folder's key. One is downloaded when its content is first needed. */
record BucketStorage(Buckets buckets, S3Url folder, Downloads downloads) implements PlainStorage {
    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public Map<String, StagedFile.Bytes> list(String prefix, Predicate<String> wanted) {
        Map<String, StagedFile.Bytes> files = new HashMap<>();
        try {
            for (Buckets.Entry entry : buckets.list(folder.plus(prefix))) {
                String name = entry.url().key().substring(folder.key().length());
                if (isName(name) && wanted.test(name)) {
                    files.put(name, new Remote(this, entry));
                }
            }
            return files;
        } catch (IOException e) {
            throw FileErrors.cannot("list", folder + prefix, e);
        }
    }

    /** Consoles mark a folder with an empty object whose key ends in a slash. */
    private static boolean isName(String name) {
        return !name.isEmpty() && !name.endsWith("/") && S3Url.isPlain(name);
    }

    @Override
    public Optional<StagedFile.Bytes> find(String name) {
        return Io.get(
                () -> isName(name)
                        ? buckets.head(folder.plus(name)).map(entry -> new Remote(this, entry))
                        : Optional.empty(),
                e -> FileErrors.cannot("read", folder + name, e));
    }

    @Override
    public Optional<StagedFile.Bytes> write(String start, Content content, Supplier<String> name) {
        try {
            Path draft = downloads.newFile();
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.writeTo(out);
            }
            if (isName(name.get())) {
                buckets.put(folder.plus(name.get()), draft);
            }
            Files.delete(draft);
        } catch (IOException e) {
            throw FileErrors.cannot("write", folder + start, e);
        }
        return find(name.get());
    }

    /** The object's tag stands in for its content, so that a file which is listed or passed over is not downloaded. */
    private record Remote(BucketStorage storage, Buckets.Entry entry) implements StagedFile.Bytes {
        @Override
        public Path path() throws IOException {
            return storage.downloads.of(storage.buckets, entry);
        }

        @Override
        public long size() {
            return entry.size();
        }

        @Override
        public Instant modified() {
            return entry.modified();
        }

        @Override
        public long checksum() {
            return LocalBytes.ofTag(entry.tag());
        }

        @Override
        public boolean hasChecksum(long checksum) throws IOException {
            return checksum() == checksum || LocalBytes.of(path()).checksum() == checksum;
        }

        @Override
        public String md5() {
            return entry.tag();
        }

        @Override
        public boolean unchanged() throws IOException {
            return storage.buckets
                    .head(entry.url())
                    .filter(now -> now.tag().equals(entry.tag()))
                    .isPresent();
        }

        @Override
        public void delete() throws IOException {
            storage.buckets.delete(entry.url());
        }
    }
}
