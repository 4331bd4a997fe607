package dev.firn.persistence.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A store that is a folder: on this machine's disk, or on a volume that all nodes mount. */
public final class FolderStore implements Store {
    /** Starts the name of a file that is being written, and that a crash may leave behind. */
    public static final String UNFINISHED = ".firn-unfinished-";

    /** Makes a folder that is still there after a power cut. */
    public static void createSynced(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createSynced(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public void keep(Path written) throws IOException {
        sync(written);
    }

    @Override
    public Runnable borrow(List<Path> files) {
        return () -> {};
    }

    @Override
    public List<String> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Unlike {@link Files#walk}, it carries on past a folder that is deleted meanwhile. */
    @Override
    public List<Path> walk(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : list(folder)) {
            Path entry = folder.resolve(name);
            files.addAll(Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) ? walk(entry) : List.of(entry));
        }
        return files;
    }

    /** Makes a hard link, or a copy if the file system has no links. */
    @Override
    public void share(Path file, Path name) throws IOException {
        try {
            Files.createLink(name, file);
        } catch (UnsupportedOperationException | FileSystemException noLink) {
            Files.copy(file, name);
            sync(name);
        }
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void drop(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
