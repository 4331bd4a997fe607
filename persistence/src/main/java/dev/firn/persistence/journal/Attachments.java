package dev.firn.persistence.journal;

import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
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
public record Attachments(Store store, Path folder) {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-.*\\.cbor");

    /** Writes and syncs a new file, and returns its name. */
    public String write(long revision, byte[] content) {
        String name = FileChecksum.named(revision + "-" + UUID.randomUUID() + ".cbor", content);
        try {
            store.write(folder.resolve(name), content);
            return name;
        } catch (IOException e) {
            throw failed("write to", e);
        }
    }

    /** The file's content; none if it has been deleted. */
    public Optional<byte[]> read(String name) {
        return Io.get(() -> store.read(folder.resolve(name)), e -> failed("read from", e));
    }

    /** The error for a file that is still needed, and gone. */
    public SqlException lost(String name) {
        return store.damaged(folder.resolve(name), Damage.LOST);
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
        return Io.failure(cause, "Cannot " + action + " " + folder + ". Check its disk and its permissions.");
    }
}
