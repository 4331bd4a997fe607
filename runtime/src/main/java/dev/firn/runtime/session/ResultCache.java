package dev.firn.runtime.session;

import dev.firn.persistence.arrow.Spool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Results by query id, within a budget for the heap and one for the disk. The oldest go first. The newest always stays,
 * and so does the newest on disk, however large they are.
 */
final class ResultCache {
    private static final long MAX_HEAP = 64 << 20;
    private static final long CELL_BYTES = 64;

    private final int maxResults;
    private final long maxDisk;
    private final Map<String, Rows> all = new LinkedHashMap<>();
    private final Map<String, Rows> onDisk = new LinkedHashMap<>();
    private long heap;
    private long disk;

    ResultCache(int maxResults, long maxDisk) {
        this.maxResults = maxResults;
        this.maxDisk = maxDisk;
    }

    /** Makes it the newest. The caller must hold its spool, if it has one. */
    void put(String queryId, Rows rows) {
        rows.spool().ifPresent(Spool::hold);
        remove(queryId);
        all.put(queryId, rows);
        heap += heapBytes(rows);
        if (diskBytes(rows) > 0) {
            onDisk.put(queryId, rows);
            disk += diskBytes(rows);
        }
        while (disk > maxDisk && onDisk.size() > 1) {
            remove(onDisk.keySet().iterator().next());
        }
        while ((heap > MAX_HEAP || all.size() > maxResults) && all.size() > 1) {
            remove(all.keySet().iterator().next());
        }
    }

    Optional<Rows> get(String queryId) {
        return Optional.ofNullable(all.get(queryId));
    }

    void remove(String queryId) {
        Rows rows = all.remove(queryId);
        if (rows != null) {
            onDisk.remove(queryId);
            heap -= heapBytes(rows);
            disk -= diskBytes(rows);
            rows.spool().ifPresent(Spool::close);
        }
    }

    void clear() {
        List.copyOf(all.keySet()).forEach(this::remove);
    }

    private static long heapBytes(Rows rows) {
        return rows.spool()
                .map(spool -> spool.bytes() - spool.diskBytes())
                .orElseGet(
                        () -> CELL_BYTES * rows.values().size() * rows.columns().size());
    }

    private static long diskBytes(Rows rows) {
        return rows.spool().map(Spool::diskBytes).orElse(0L);
    }
}
