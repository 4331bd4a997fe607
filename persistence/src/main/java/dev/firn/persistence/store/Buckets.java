package dev.firn.persistence.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The few things that Firn asks of object storage. */
public interface Buckets extends AutoCloseable {
    /** An object as it was listed. Its tag changes with its content. */
    record Entry(S3Url url, long size, Instant modified, String tag) {}

    void put(S3Url url, Path file) throws IOException;

    /** Writes the object to a new file, and says whether there was one. */
    boolean get(S3Url url, Path file) throws IOException;

    Optional<Entry> head(S3Url url) throws IOException;

    /** The objects whose keys start so, at any depth. */
    List<Entry> list(S3Url prefix) throws IOException;

    /** Copies an object inside the storage. */
    void copy(S3Url from, S3Url to) throws IOException;

    void delete(S3Url url) throws IOException;

    @Override
    void close();
}
