package dev.firn.persistence.load.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that were unloaded from a stream and have yet to reach their stage. They are stored here before the offset
 * moves, and the new offset names their description. So after a crash they can be written again, byte for byte.
 *
 * <p>A file that has arrived leaves an empty receipt, which tells it from one that is lost. Descriptions and receipts
 * stay until the offset names another unload.
 */
public final class UnloadOutbox {
    private static final Logger LOG = LoggerFactory.getLogger(UnloadOutbox.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int FORMAT = 2;
    private static final String RECEIPT = ".sent";
    private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

    /** The names of all files of an unload start with an instant and a random id. */
    private static final Pattern NAME = Pattern.compile("((\\d{1,18})_[0-9a-f-]{36}).*");

    /**
     * Where files go.
     *
     * @param root an external stage's URL, or an internal one's folder within the store
     * @param base the start of the files' names beneath that
     */
    public record Destination(boolean internal, String root, String base) {}

    /** A file of an unload, and its name in the outbox. */
    public record Parcel(String name, Unloader.Unloaded file) {}

    /**
     * What is stored of an unload.
     *
     * @param previous the name of the unload before it in the same transaction, if there is one
     */
    record Description(
            int format,
            @Nullable String previous,
            String queryId,
            Destination destination,
            boolean overwrite,
            List<Parcel> parcels) {
        Unload named(String name) {
            return new Unload(name, queryId, destination, overwrite, parcels);
        }
    }

    /** One statement's files, under the name of their description. */
    public record Unload(
            String name, String queryId, Destination destination, boolean overwrite, List<Parcel> parcels) {}

    private final Store store;
    private final Path folder;

    public UnloadOutbox(Store store, Path streamFolder) {
        this.store = store;
        this.folder = streamFolder.resolve("unloading");
    }

    public Unload add(
            @Nullable String previous,
            String queryId,
            Destination destination,
            boolean overwrite,
            Map<Unloader.Unloaded, Path> files) {
        String stem = Instant.now().toEpochMilli() + "_" + UUID.randomUUID();
        try {
            FolderStore.createSynced(folder);
            List<Parcel> parcels = new ArrayList<>();
            for (Map.Entry<Unloader.Unloaded, Path> file : files.entrySet()) {
                String name =
                        FileChecksum.named(stem + "_" + parcels.size() + ".unloaded", FileChecksum.of(file.getValue()));
                store.keep(Files.move(file.getValue(), folder.resolve(name)));
                parcels.add(new Parcel(name, file.getKey()));
            }
            Description description = new Description(FORMAT, previous, queryId, destination, overwrite, parcels);
            byte[] json = JSON.writeValueAsBytes(description);
            String name = FileChecksum.named(stem + ".json", json);
            store.write(folder.resolve(name), json);
            return description.named(name);
        } catch (IOException e) {
            delete(name -> name.startsWith(stem));
            throw FileErrors.cannot("write to", folder, e);
        }
    }

    /** The unloads of one transaction, oldest first, given the name that a locked stream's offset has. */
    public List<Unload> committed(@Nullable String last) {
        Chain chain = chain(last);
        if (chain.missing() != null) {
            throw store.damaged(folder.resolve(chain.missing()), Damage.LOST);
        }
        return chain.unloads();
    }

    /** The unloads that could be read, and the name of the one before them if its description is gone. */
    private record Chain(List<Unload> unloads, @Nullable String missing) {}

    private Chain chain(@Nullable String last) {
        List<Unload> unloads = new ArrayList<>();
        String name = last;
        while (name != null) {
            Optional<Description> description = read(folder.resolve(name));
            if (description.isEmpty()) {
                break;
            }
            unloads.add(0, description.get().named(name));
            name = description.get().previous();
        }
        return new Chain(unloads, name);
    }

    private Optional<Description> read(Path file) {
        try {
            Optional<byte[]> bytes = store.read(file);
            if (bytes.isEmpty()) {
                return Optional.empty();
            }
            JsonNode tree = JSON.readTree(bytes.get());
            if (tree.path("format").asInt() > FORMAT) {
                throw new SqlException(
                        ErrorCode.STORAGE, file + " was written by a later release of Firn. Use that release.");
            }
            return Optional.of(JSON.treeToValue(tree, Description.class));
        } catch (IOException e) {
            throw FileErrors.cannot("read", file, e);
        }
    }

    public boolean isFinished(Unload unload) {
        return waiting(unload).isEmpty();
    }

    /** Needs no lock. A description that is gone counts as unfinished: the next unload finds out whether it is lost. */
    public boolean hasUnfinished(@Nullable String last) {
        Chain chain = chain(last);
        return chain.missing() != null || !chain.unloads().stream().allMatch(this::isFinished);
    }

    /** The files of the store that a stream needs, given the name that its offset has. */
    public List<Path> files(@Nullable String last) {
        Chain chain = chain(last);
        List<String> names =
                new ArrayList<>(Optional.ofNullable(chain.missing()).stream().toList());
        for (Unload unload : chain.unloads()) {
            names.add(unload.name());
            waiting(unload).forEach(parcel -> names.add(parcel.name()));
        }
        return Lists.map(names, folder::resolve);
    }

    private List<Parcel> waiting(Unload unload) {
        Set<String> names = Set.copyOf(Io.get(() -> store.list(folder), e -> FileErrors.cannot("read", folder, e)));
        return Lists.filter(unload.parcels(), parcel -> !names.contains(receipt(parcel)));
    }

    private static String receipt(Parcel parcel) {
        return parcel.name().substring(0, parcel.name().indexOf('.')) + RECEIPT;
    }

    /** Hands over each file that has not arrived yet, and deletes it as soon as it has been taken. */
    public void deliver(Unload unload, BiConsumer<Unloader.Unloaded, Path> consumer) {
        try {
            for (Parcel parcel : waiting(unload)) {
                Path path = folder.resolve(parcel.name());
                store.distrust(List.of(path));
                Runnable giveBack = store.borrow(List.of(path));
                try {
                    consumer.accept(parcel.file(), path);
                } finally {
                    giveBack.run();
                }
                store.write(folder.resolve(receipt(parcel)), new byte[0]);
                store.delete(path);
            }
        } catch (IOException e) {
            throw FileErrors.cannot("read", folder, e);
        }
    }

    /** For unloads that no offset names, or ever will. */
    public void remove(List<Unload> unloads) {
        if (!unloads.isEmpty()) {
            delete(name -> belongsTo(unloads, name));
        }
    }

    /** Deletes what crashes have left, apart from the unloads that the offset names. */
    public void sweep(List<Unload> committed) {
        long abandoned = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        delete(name -> {
            Matcher written = NAME.matcher(name);
            return written.matches() && Long.parseLong(written.group(2)) < abandoned && !belongsTo(committed, name);
        });
    }

    private static boolean belongsTo(List<Unload> unloads, String name) {
        Matcher written = NAME.matcher(name);
        return written.matches()
                && unloads.stream().anyMatch(unload -> unload.name().startsWith(written.group(1)));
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
