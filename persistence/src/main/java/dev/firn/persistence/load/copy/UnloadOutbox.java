package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Store;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that were unloaded from a stream and have yet to reach their stage. They are stored here before the offset
 * moves, and that commit names their transaction. So after a crash they can be written again, byte for byte.
 */
public final class UnloadOutbox {
    private static final Logger LOG = LoggerFactory.getLogger(UnloadOutbox.class);
    private static final int FORMAT = 1;
    private static final String DESCRIPTION = ".json";
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})_.*");

    /**
     * Where files go.
     *
     * @param root an external stage's URL, or an internal one's folder within the store
     * @param base the start of the files' names beneath that
     */
    public record Destination(boolean internal, String root, String base) {}

    /** One statement's files. The name is made of an instant, the transaction and the statement. */
    public record Unload(
            int format,
            String name,
            String queryId,
            Destination destination,
            boolean overwrite,
            List<Unloader.Unloaded> files) {}

    private final Store store;
    private final Path folder;

    public UnloadOutbox(Store store, Path streamFolder) {
        this.store = store;
        this.folder = streamFolder.resolve("unloading");
    }

    public Unload add(
            String transaction,
            String queryId,
            Destination destination,
            boolean overwrite,
            Map<Unloader.Unloaded, Path> files) {
        String name = Instant.now().toEpochMilli() + "_" + transaction + "_" + queryId;
        Unload unload = new Unload(FORMAT, name, queryId, destination, overwrite, List.copyOf(files.keySet()));
        try {
            FolderStore.createSynced(folder);
            int place = 0;
            for (Path file : files.values()) {
                store.keep(Files.move(file, path(unload, place++)));
            }
            VersionedJson.write(store, folder.resolve(name + DESCRIPTION), unload);
            return unload;
        } catch (IOException e) {
            remove(unload);
            throw FileErrors.cannot("write to", folder, e);
        }
    }

    private Path path(Unload unload, int place) {
        return folder.resolve(unload.name() + "_" + place);
    }

    /** The unfinished unloads of the transaction that a stream's offset names, oldest first. */
    public List<Unload> committed(@Nullable String transaction) {
        if (transaction == null) {
            return List.of();
        }
        try {
            List<Unload> unloads = new ArrayList<>();
            for (String name : new TreeSet<>(store.list(folder))) {
                if (name.endsWith(DESCRIPTION) && name.contains("_" + transaction + "_")) {
                    VersionedJson.read(store, folder.resolve(name), FORMAT, Unload.class)
                            .ifPresent(unloads::add);
                }
            }
            return unloads;
        } catch (IOException e) {
            throw FileErrors.cannot("read", folder, e);
        }
    }

    /** Hands over each file that is still here, and deletes it as soon as it has been taken. */
    public void deliver(Unload unload, BiConsumer<Unloader.Unloaded, Path> consumer) {
        try {
            for (int place = 0; place < unload.files().size(); place++) {
                Path path = path(unload, place);
                Runnable giveBack = store.borrow(List.of(path));
                try {
                    if (Files.exists(path)) {
                        consumer.accept(unload.files().get(place), path);
                    }
                } finally {
                    giveBack.run();
                }
                store.delete(path);
            }
            store.delete(folder.resolve(unload.name() + DESCRIPTION));
        } catch (IOException e) {
            throw FileErrors.cannot("read", folder, e);
        }
    }

    /** For an unload that will never commit. */
    public void remove(Unload unload) {
        delete(name -> name.startsWith(unload.name()));
    }

    /** Deletes what crashes before a commit have left. Deliver all that is committed first. */
    public void sweep() {
        long abandoned = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        delete(name -> {
            Matcher written = NAME.matcher(name);
            return written.matches() && Long.parseLong(written.group(1)) < abandoned;
        });
    }

    private void delete(Predicate<String> unwanted) {
        try {
            for (String name : Lists.filter(store.list(folder), unwanted)) {
                store.delete(folder.resolve(name));
            }
        } catch (IOException e) {
            LOG.warn("Cannot yet delete from {}", folder, e);
        }
    }
}
