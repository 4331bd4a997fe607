package dev.firn.runtime.server.session;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A result in the form in which it is sent: the data of its reply in memory, and any further rows in files. */
public final class HeldResult {
    /** A file of rows. */
    public record Chunk(Path file, int rows, long bytes) {}

    final String data;
    final List<Chunk> chunks;
    final Instant made;
    private volatile boolean replied;
    private final Set<Integer> fetched = ConcurrentHashMap.newKeySet();

    HeldResult(String data, List<Chunk> chunks, Instant made) {
        this.data = data;
        this.chunks = List.copyOf(chunks);
        this.made = made;
    }

    /** A JSON object. Asking for it counts as its delivery. */
    public String deliver() {
        replied = true;
        return data;
    }

    public List<Chunk> chunks() {
        return chunks;
    }

    public void fetched(int chunk) {
        fetched.add(chunk);
    }

    /** Whether the client has had it all, so that only a retry could still want it. */
    boolean delivered() {
        return replied && fetched.size() == chunks.size();
    }

    boolean partlyDelivered() {
        return replied && !delivered();
    }
}
