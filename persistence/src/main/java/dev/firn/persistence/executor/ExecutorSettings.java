package dev.firn.persistence.executor;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/**
 * What the executor may use.
 *
 * @param store the folder of table files
 * @param scratch a folder of this node alone, for spills and staged files; emptied at start
 * @param memoryBytes for both instances together
 */
public record ExecutorSettings(Path store, Path scratch, long memoryBytes, int threads) {
    /** More than this for each core only caches files, which the operating system does too. */
    private static final long BYTES_A_CORE = 2560L << 20;

    /** Each thread holds whole row groups, which cannot spill. With 200 MiB each, sorting rows of 350 bytes runs out. */
    private static final double BYTES_A_THREAD = 320 << 20;

    /** At most 40% of the machine's memory unless the property {@code firn.executor.memory-mb} says otherwise. */
    public static ExecutorSettings defaults(Path store, Path scratch) {
        int cores = Runtime.getRuntime().availableProcessors();
        long machine = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        long megabytes = Long.getLong("firn.executor.memory-mb", Math.min(machine * 2 / 5, cores * BYTES_A_CORE) >> 20);
        return forCores(store, scratch, megabytes << 20, cores);
    }

    /** One thread for each core, or fewer if there is too little memory for that many. */
    static ExecutorSettings forCores(Path store, Path scratch, long memoryBytes, int cores) {
        long fed = Math.max(1, Math.round(memoryBytes / BYTES_A_THREAD));
        return new ExecutorSettings(store, scratch, memoryBytes, (int) Math.min(cores, fed));
    }
}
