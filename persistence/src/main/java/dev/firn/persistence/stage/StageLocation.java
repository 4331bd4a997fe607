package dev.firn.persistence.stage;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a stage whose names start with a prefix. Names are only ever compared as text with what the folder
 * holds, so dots and wildcards in them mean nothing and cannot lead out of it.
 *
 * @param label what stands before a file's name when it is shown
 * @param identity what stands before a file's name in the memory of loaded files
 */
public record StageLocation(Path root, String prefix, String label, String identity, boolean internal) {
    private static final String UNFINISHED = ".firn-unfinished-";

    /** Fills a new file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** A stage whose folder Firn keeps. The folder's name tells it from every other that a table could load from. */
    public static StageLocation internal(Path folder, String label) {
        return new StageLocation(folder, "", label, folder.getFileName() + "/", true);
    }

    /** A URL names a folder, or else a prefix within the folder above it. */
    public static StageLocation external(String url) {
        Path path = FileUrls.path(url);
        Path parent = path.getParent();
        boolean folder = parent == null || url.endsWith("/") || Files.isDirectory(path);
        Path root = folder || parent == null ? path : parent;
        String shown = FileUrls.of(root);
        return new StageLocation(root, folder ? "" : path.getFileName().toString(), shown, shown, false);
    }

    /** The part of this location under a path. */
    public StageLocation under(String path) {
        String tail = path.replaceAll("/+", "/").replaceFirst("^/", "");
        String separator = prefix.isEmpty() || prefix.endsWith("/") || tail.isEmpty() ? "" : "/";
        return new StageLocation(root, prefix + separator + tail, label, identity, internal);
    }

    /** The files in order of name. A pattern must match the whole of a file's name, shown name or name below the prefix. */
    public List<StagedFile> list(@Nullable String pattern) {
        Predicate<String> matches =
                pattern == null ? name -> true : regex(pattern).asMatchPredicate();
        int below = prefix.lastIndexOf('/') + 1;
        if (!internal && !Files.isDirectory(root)) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND, "The folder '" + label + "' does not exist. Check the stage's URL.");
        }
        Optional<Path> start = resolve(prefix.substring(0, below)).filter(Files::isDirectory);
        if (start.isEmpty()) {
            return List.of();
        }
        List<StagedFile> files = new ArrayList<>();
        collect(
                start.get(),
                prefix.substring(0, below),
                files,
                name -> matches.test(name) || matches.test(label + name) || matches.test(name.substring(below)));
        files.sort(Comparator.comparing(StagedFile::name));
        return files;
    }

    private void collect(Path folder, String above, List<StagedFile> files, Predicate<String> wanted) {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                String last = entry.getFileName().toString();
                String name = above + last;
                if (!name.startsWith(prefix) || last.startsWith(UNFINISHED)) {
                    continue;
                }
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    collect(entry, name + "/", files, wanted);
                } else if (Files.isRegularFile(entry) && wanted.test(name)) {
                    files.add(describe(name, entry));
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("list", label + above, e);
        }
    }

    /** The file whose whole name is the prefix. */
    public Optional<StagedFile> exact() {
        return resolve(prefix).filter(Files::isRegularFile).map(path -> describe(prefix, path));
    }

    private StagedFile describe(String name, Path path) {
        try {
            requireInside(path, name);
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return new StagedFile(
                    name,
                    label + name,
                    identity + name,
                    path,
                    file.size(),
                    file.lastModifiedTime().toInstant());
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

    /** Writes the file whose whole name is the prefix. Readers see the old file or the whole new one. */
    public StagedFile write(Content content) {
        Path target = resolve(prefix)
                .filter(path -> !path.equals(root) && !prefix.endsWith("/"))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION, "'" + prefix + "' cannot be the name of a file in a stage."));
        Path folder = Objects.requireNonNull(target.getParent());
        Path unfinished = folder.resolve(UNFINISHED + UUID.randomUUID());
        try {
            Path made = Files.isDirectory(root) ? root : Files.createDirectories(root);
            for (Path step : root.relativize(folder)) {
                made = made.resolve(step);
                requireInside(Files.isDirectory(made) ? made : Files.createDirectories(made), prefix);
            }
            try {
                try (OutputStream out = Files.newOutputStream(unfinished)) {
                    content.writeTo(out);
                }
                sync(unfinished);
                Files.move(unfinished, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(unfinished);
            }
            for (Path changed = folder; changed != null && changed.startsWith(root); changed = changed.getParent()) {
                sync(changed);
            }
        } catch (IOException e) {
            throw FileErrors.cannot("write", label + prefix, e);
        }
        return describe(prefix, target);
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** This location with more text at the end of its prefix. */
    public StageLocation plus(String text) {
        return new StageLocation(root, prefix + text, label, identity, internal);
    }

    /** No file has a name with a step of dots, or one that the file system cannot spell. */
    private Optional<Path> resolve(String name) {
        if (Stream.of(name.split("[/\\\\]", -1)).anyMatch(step -> step.equals("..") || step.equals("."))) {
            return Optional.empty();
        }
        try {
            return Optional.of(root.resolve(name)).filter(path -> path.startsWith(root));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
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
