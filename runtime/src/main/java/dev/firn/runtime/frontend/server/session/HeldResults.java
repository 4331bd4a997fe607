package dev.firn.runtime.frontend.server.session;

import akka.util.ByteString;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.frontend.protocol.ResultFormat;
import dev.firn.runtime.frontend.protocol.RowTypes;
import dev.firn.runtime.frontend.server.session.HeldResult.Chunk;
import dev.firn.runtime.session.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The results that a server keeps, by query id. Only delivered results expire. When room is needed, those go first,
 * and then undelivered ones that have long been unused, since the protocol cannot close a cursor. If that is not
 * enough, the new result is refused.
 */
final class HeldResults {
    private static final Logger LOG = LoggerFactory.getLogger(HeldResults.class);

    /** Rows are weighed as they lie in the heap, which is several times their size when encoded. */
    private static final long INLINE_WEIGHT = 512 << 10;

    private static final long CHUNK_WEIGHT = 24 << 20;

    /** The bytes of replies in memory. Beyond it, the oldest are dropped if delivered, and otherwise go to disk. */
    private static final long MAX_IN_MEMORY = 32 << 20;

    /** The bytes of chunks that stay in memory because the disk is full. */
    private static final long MAX_UNWRITTEN = Runtime.getRuntime().maxMemory() / 8;

    /** A reply up to this size is never refused, because it may report a write that has committed. */
    private static final int SMALL_REPLY = 8 << 10;

    private final Path folder;
    private final Limits limits;
    private final InstantSource clock;
    private final Map<String, HeldResult> held = new LinkedHashMap<>();
    private final Map<String, HeldResult> inMemory = new LinkedHashMap<>();
    private long bytes;
    private long inMemoryBytes;
    private long unwrittenBytes;

    HeldResults(Path folder, Limits limits, InstantSource clock) {
        this.folder = folder;
        this.limits = limits;
        this.clock = clock;
    }

    /** Encodes rows a chunk at a time, and keeps them with the rest of the reply's data. */
    void keep(
            String queryId,
            ObjectNode data,
            ResultFormat format,
            List<Field> columns,
            Iterator<List<@Nullable Object>> rows,
            Runnable checkCancelled) {
        List<Chunk> chunks = new ArrayList<>();
        try {
            List<List<@Nullable Object>> first = take(rows, INLINE_WEIGHT);
            format.inline(columns, first, data);
            long total = first.size();
            while (rows.hasNext()) {
                checkCancelled.run();
                List<List<@Nullable Object>> next = take(rows, CHUNK_WEIGHT);
                byte[] encoded = format.encode(columns, next);
                chunks.add(store(folder.resolve(queryId + "-" + chunks.size()), next.size(), encoded));
                total += next.size();
            }
            data.put("total", total).put("returned", total).set("rowtype", RowTypes.write(columns));
            add(queryId, new HeldResult(data.toString(), chunks, clock.instant()));
        } catch (RuntimeException | Error e) {
            free(chunks);
            throw e;
        }
    }

    private Chunk store(Path file, int rows, byte[] encoded) {
        reserve(encoded.length);
        try {
            Files.write(file, encoded);
            return new Chunk(file, rows, encoded.length, null);
        } catch (IOException diskFull) {
            ServerScratch.delete(file);
            return keepUnwritten(new Chunk(file, rows, encoded.length, ByteString.fromArrayUnsafe(encoded)), diskFull);
        }
    }

    private synchronized Chunk keepUnwritten(Chunk chunk, IOException cause) {
        if (!hasHeapFor(chunk.bytes())) {
            bytes -= chunk.bytes();
            throw SqlException.causedBy(
                    cause, ErrorCode.STORAGE, "The server could not write the result to its disk. Select fewer rows.");
        }
        unwrittenBytes += chunk.bytes();
        return chunk;
    }

    /** Whether a chunk that could not be written fits in memory, after dropping delivered results if need be. */
    private boolean hasHeapFor(long more) {
        if (unwrittenBytes + more > MAX_UNWRITTEN) {
            Lists.filter(held.entrySet(), entry -> entry.getValue().delivered()).forEach(entry -> drop(entry.getKey()));
        }
        return unwrittenBytes + more <= MAX_UNWRITTEN;
    }

    private static List<List<@Nullable Object>> take(Iterator<List<@Nullable Object>> rows, long weight) {
        List<List<@Nullable Object>> taken = new ArrayList<>();
        for (long left = weight; left > 0 && rows.hasNext(); ) {
            List<@Nullable Object> row = rows.next();
            taken.add(row);
            left -= Rows.bytes(row);
        }
        return taken;
    }

    private synchronized void add(String queryId, HeldResult result) {
        if (result.size > SMALL_REPLY) {
            reserve(result.size);
        } else {
            makeRoom(result.size);
            bytes += result.size;
        }
        held.put(queryId, result);
        inMemory.put(queryId, result);
        inMemoryBytes += result.size;
        while (inMemoryBytes > MAX_IN_MEMORY && inMemory.size() > 1) {
            freeMemory(inMemory.entrySet().iterator().next());
        }
    }

    private void freeMemory(Map.Entry<String, HeldResult> oldest) {
        String queryId = oldest.getKey();
        HeldResult result = oldest.getValue();
        inMemory.remove(queryId);
        inMemoryBytes -= result.size;
        if (result.delivered()) {
            drop(queryId);
            return;
        }
        try {
            result.spill(folder.resolve(queryId));
        } catch (IOException e) {
            LOG.warn("The reply to {} could not be kept", queryId, e);
        }
    }

    private synchronized void reserve(long more) {
        makeRoom(more);
        if (bytes + more > limits.resultBytes()) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The server has no room for this result beside those that clients have yet to read. Select fewer"
                            + " rows, unload them with COPY INTO, or raise firn.server.limits.retained-results.");
        }
        bytes += more;
    }

    private void makeRoom(long more) {
        makeRoom(more, HeldResult::delivered);
        makeRoom(more, this::idle);
    }

    private void makeRoom(long more, Predicate<HeldResult> dispensable) {
        Iterator<Map.Entry<String, HeldResult>> oldest = held.entrySet().iterator();
        while (oldest.hasNext() && bytes + more > limits.resultBytes()) {
            Map.Entry<String, HeldResult> entry = oldest.next();
            if (dispensable.test(entry.getValue())) {
                free(entry.getKey(), entry.getValue());
                oldest.remove();
            }
        }
    }

    private boolean idle(HeldResult result) {
        return result.unusedSince(clock.instant().minus(limits.resultLife()));
    }

    /** Finds a result for a client, which counts as a use. */
    synchronized Optional<HeldResult> find(String queryId) {
        Optional<HeldResult> result = Optional.ofNullable(held.get(queryId));
        result.ifPresent(found -> found.useAt(clock.instant()));
        return result;
    }

    /** The result, if its client has yet to get all of it. */
    synchronized Optional<HeldResult> unread(String queryId) {
        return Optional.ofNullable(held.get(queryId)).filter(result -> !result.delivered());
    }

    synchronized void drop(String queryId) {
        Optional.ofNullable(held.remove(queryId)).ifPresent(result -> free(queryId, result));
    }

    synchronized void expire() {
        Lists.filter(held.entrySet(), entry -> entry.getValue().delivered() && idle(entry.getValue()))
                .forEach(entry -> drop(entry.getKey()));
    }

    /** Whether some client is part of the way through a result. */
    synchronized boolean beingRead() {
        return held.values().stream().anyMatch(result -> result.partlyDelivered() && !idle(result));
    }

    private void free(String queryId, HeldResult result) {
        bytes -= result.size;
        if (inMemory.remove(queryId) != null) {
            inMemoryBytes -= result.size;
        }
        result.spilled().ifPresent(ServerScratch::delete);
        free(result.chunks);
    }

    private synchronized void free(List<Chunk> chunks) {
        for (Chunk chunk : chunks) {
            bytes -= chunk.bytes();
            unwrittenBytes -= chunk.unwritten() == null ? 0 : chunk.bytes();
            ServerScratch.delete(chunk.file());
        }
    }
}
