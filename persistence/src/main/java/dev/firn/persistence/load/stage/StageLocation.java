package dev.firn.persistence.load.stage;

import dev.firn.persistence.store.Buckets;
import dev.firn.persistence.store.S3Url;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The files of a stage whose names start with a prefix.
 *
 * @param label what stands before a file's name when it is shown
 * @param identity what stands before a file's name in the memory of loaded files
 */
public record StageLocation(StageStorage storage, String prefix, String label, String identity, boolean internal) {
    /** Fills a new file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** An internal stage, given its folder in the store. */
    public static StageLocation internal(Store store, Path folder, String label) {
        return internal(new FolderStorage(folder, label), store, folder, label);
    }

    /** The same, where the store is a bucket and has that folder at the URL. */
    public static StageLocation internal(
            Store store, Path folder, String label, Buckets buckets, S3Url url, Downloads downloads) {
        return internal(new BucketStorage(buckets, url.asFolder(), downloads), store, folder, label);
    }

    /** The folder's name distinguishes it from every other stage that a table could load from. */
    private static StageLocation internal(PlainStorage plain, Store store, Path folder, String label) {
        return new StageLocation(new CheckedStorage(plain, store, folder), "", label, folder.getFileName() + "/", true);
    }

    /** A {@code file://} URL names a folder, or else a prefix within the folder above it. The check is given that folder. */
    public static StageLocation external(String url, Consumer<Path> check) {
        Path path = FileUrls.path(url);
        Path parent = path.getParent();
        boolean folder = parent == null || url.endsWith("/") || Files.isDirectory(path);
        Path root = folder || parent == null ? path : parent;
        check.accept(root);
        String shown = FileUrls.of(root);
        return new StageLocation(
                new FolderStorage(root, shown), folder ? "" : path.getFileName().toString(), shown, shown, false);
    }

    /** The objects whose keys start as the URL's does. */
    public static StageLocation external(Buckets buckets, S3Url url, Downloads downloads) {
        int below = url.key().lastIndexOf('/') + 1;
        S3Url folder = new S3Url(url.bucket(), url.key().substring(0, below));
        return new StageLocation(
                new BucketStorage(buckets, folder, downloads),
                url.key().substring(below),
                folder.toString(),
                folder.toString(),
                false);
    }

    /** The part of this location under a path. */
    public StageLocation under(String path) {
        String tail = path.replaceAll("/+", "/").replaceFirst("^/", "");
        String separator = prefix.isEmpty() || prefix.endsWith("/") || tail.isEmpty() ? "" : "/";
        return plus(separator + tail);
    }

    /** This location with more text at the end of its prefix. */
    public StageLocation plus(String text) {
        return new StageLocation(storage, prefix + text, label, identity, internal);
    }

    /** False for a folder that nobody has made yet. */
    public boolean exists() {
        return storage.exists();
    }

    /** The files in order of name. A pattern must match the whole of a file's name, shown name or name below the prefix. */
    public List<StagedFile> list(@Nullable String pattern) {
        Pattern regex = pattern == null ? null : regex(pattern);
        Predicate<String> matches = name -> regex == null
                || regex.matcher(CancelScope.current().checking(name)).matches();
        int below = prefix.lastIndexOf('/') + 1;
        if (!internal && !exists()) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND, "The folder '" + label + "' does not exist. Check the stage's URL.");
        }
        return storage
                .list(
                        prefix,
                        name -> matches.test(name) || matches.test(label + name) || matches.test(name.substring(below)))
                .entrySet()
                .stream()
                .map(found -> file(found.getKey(), found.getValue()))
                .sorted(Comparator.comparing(StagedFile::name))
                .toList();
    }

    /** The file whose whole name is the prefix. */
    public Optional<StagedFile> exact() {
        return storage.find(prefix).map(bytes -> file(prefix, bytes));
    }

    /** Writes the file whose whole name is the prefix. Readers see the old file or the whole new one. */
    public StagedFile write(Content content) {
        return Optional.of(prefix)
                .filter(name -> !name.endsWith("/"))
                .flatMap(name -> storage.write(name, content))
                .map(bytes -> file(prefix, bytes))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION, "'" + prefix + "' cannot be the name of a file in a stage."));
    }

    private StagedFile file(String name, StagedFile.Bytes bytes) {
        return new StagedFile(name, label + name, identity + name, bytes);
    }

    private static Pattern regex(String pattern) {
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_OPTION,
                    "PATTERN '" + pattern + "' is not a regular expression: " + e.getDescription()
                            + ". For every CSV file write '.*[.]csv'.");
        }
    }

    @Override
    public String toString() {
        return label + prefix;
    }
}
