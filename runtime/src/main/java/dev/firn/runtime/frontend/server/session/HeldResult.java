package dev.firn.runtime.frontend.server.session;

import static java.util.Objects.requireNonNull;

import akka.stream.javadsl.FileIO;
import akka.stream.javadsl.Source;
import akka.util.ByteString;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A result in the form in which it is sent: the data of its reply, usually in memory, and any further rows in files. */
public final class HeldResult {
    /** Rows in a file, or in memory if the file could not be written. */
    public record Chunk(
            Path file, int rows, long bytes, @Nullable ByteString unwritten) {
        /** Its value completes when all has been read. */
        public Source<ByteString, CompletionStage<?>> content() {
            return unwritten == null
                    ? FileIO.fromPath(file, 64 << 10).mapMaterializedValue(read -> read)
                    : Source.single(unwritten).watchTermination((unused, read) -> read);
        }
    }

    final int size;
    final List<Chunk> chunks;
    private volatile Instant used;
    private @Nullable String data;
    private @Nullable Path spilled;
    private volatile boolean replied;
    private final Set<Integer> fetched = ConcurrentHashMap.newKeySet();

    HeldResult(String data, List<Chunk> chunks, Instant made) {
        this.data = data;
        this.size = data.length();
        this.chunks = List.copyOf(chunks);
        this.used = made;
    }

    /** A JSON object. Asking for it counts as its delivery. */
    public synchronized String deliver() {
        replied = true;
        try {
            return data != null ? data : Files.readString(requireNonNull(spilled));
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.NOT_FOUND, "The statement succeeded, but the server no longer holds its result.");
        }
    }

    /** Moves the reply's data out of memory. If that fails the data is lost, but the chunks are not. */
    synchronized void spill(Path file) throws IOException {
        String leaving = requireNonNull(data);
        data = null;
        spilled = file;
        try {
            Files.writeString(file, leaving);
        } catch (IOException e) {
            ServerScratch.delete(file);
            throw e;
        }
    }

    void useAt(Instant now) {
        used = now;
    }

    boolean unusedSince(Instant time) {
        return used.isBefore(time);
    }

    synchronized Optional<Path> spilled() {
        return Optional.ofNullable(spilled);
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
