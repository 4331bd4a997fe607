package dev.firn.loadtests.scale;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.firn.loadtests.bench.ResidentMemory;
import dev.firn.persistence.store.FolderStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Something that must not grow without end. */
enum Gauge {
    HEAP_MB(8),
    /** What is resident beyond the heap, on Linux. A heap that is touched at the start keeps it from counting twice. */
    NATIVE_MB(32),
    THREADS(10),
    DESCRIPTORS(20),
    FILES(100),
    FILES_KB(1024),
    INBOXES_KB(8192),
    JOURNAL_KB(1024);

    /** How much it may rise by chance, beside a tenth of itself. */
    private final long slack;

    Gauge(long slack) {
        this.slack = slack;
    }

    long read(Path data) throws IOException {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        return switch (this) {
            case HEAP_MB -> LoadRun.heapMegabytes();
            case NATIVE_MB -> ResidentMemory.now().orElse(0) - (heap.getCommitted() >> 20);
            case THREADS -> ManagementFactory.getThreadMXBean().getThreadCount();
            case DESCRIPTORS ->
                ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        ? unix.getOpenFileDescriptorCount()
                        : 0;
            case FILES -> new FolderStore().walk(data.resolve("tables")).size();
            case FILES_KB -> kilobytes(data.resolve("tables"));
            case INBOXES_KB -> kilobytes(data.resolve("local/node/inboxes"));
            case JOURNAL_KB -> kilobytes(data.resolve("journal"));
        };
    }

    private static long kilobytes(Path folder) throws IOException {
        List<Path> files = new FolderStore().walk(folder);
        return files.stream().mapToLong(file -> file.toFile().length()).sum() >> 10;
    }

    /** Whether the greatest reading of the last third is close to that of the third before. */
    boolean levelsOff(List<Long> readings) {
        int third = readings.size() / 3;
        long before = Collections.max(readings.subList(readings.size() - 2 * third, readings.size() - third));
        long last = Collections.max(readings.subList(readings.size() - third, readings.size()));
        return last <= before + Math.abs(before) / 10 + slack;
    }
}
