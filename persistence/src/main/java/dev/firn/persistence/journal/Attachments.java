package dev.firn.persistence.journal;

import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Immutable files for what is too large for an event or a message. Each belongs to one revision of its owner. */
public final class Attachments {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-[0-9a-f-]{36}\\.cbor");

    private final Store store;
    private final Path folder;

    public Attachments(Store store, Path folder) {
        this.store = store;
        this.folder = folder;
    }

    /** Writes and syncs a new file, and returns its name. */
    public String write(long revision, byte[] content) {
        String name = revision + "-" + UUID.randomUUID() + ".cbor";
        try {
            store.write(folder.resolve(name), content);
            return name;
        } catch (IOException e) {
            throw failed("write to", e);
        }
    }

    /** The file's content; none if it has been deleted. */
    public Optional<byte[]> read(String name) {
        try {
            return store.read(folder.resolve(name));
        } catch (IOException e) {
            throw failed("read from", e);
        }
    }

    /** Deletes all other files up to the revision of the named one, which replaces them, and returns how many. */
    public int deleteReplacedBy(String name) {
        long revision = revision(name);
        try {
            List<String> replaced =
                    Lists.filter(store.list(folder), other -> !other.equals(name) && revision(other) <= revision);
            for (String other : replaced) {
                store.delete(folder.resolve(other));
            }
            return replaced.size();
        } catch (IOException e) {
            throw failed("delete from", e);
        }
    }

    private static long revision(String name) {
        Matcher matcher = NAME.matcher(name);
        return matcher.matches() ? Long.parseLong(matcher.group(1)) : Long.MAX_VALUE;
    }

    private SqlException failed(String action, IOException cause) {
        return SqlException.causedBy(
                cause, ErrorCode.STORAGE, "Cannot " + action + " " + folder + ". Check its disk and its permissions.");
    }
}
