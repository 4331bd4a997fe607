package dev.firn.persistence.index;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * What a node's indexes may take, and when one pays. These affect cost and never results.
 *
 * @param memoryBytes for cached blocks and unwritten entries together
 * @param diskShare of the disk that holds them, unless {@code diskBytes} is less
 * @param freeShare of that disk, which they leave free
 * @param scansBeforeBuild how often scans must have read a table over, which then has cost about as much as a build
 * @param valuesPerProbe how many values a scan reads in the time that an index finds one key
 * @param localRows the newest rows of a table, which scans find cached
 * @param mostBehind with more rows than this that it lacks, an index catches up
 * @param fewestKeys with fewer among a table's first rows, each key matches too many for an index to help
 * @param grace for how long a removed row's entry stays, for readers that began before it was removed
 */
public record IndexSettings(
        long memoryBytes,
        long diskBytes,
        double diskShare,
        double freeShare,
        int scansBeforeBuild,
        int valuesPerProbe,
        long localRows,
        long mostBehind,
        int fewestKeys,
        Duration grace) {

    /** Every lookup gets an index at once, however small its table. For tests. */
    public static final IndexSettings EAGER =
            new IndexSettings(16 << 20, Long.MAX_VALUE, 1, 0, 0, 0, 0, 2, 0, Duration.ZERO);

    public static IndexSettings defaults() {
        long machine = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        Long disk = Long.getLong("firn.index.disk-mb");
        return new IndexSettings(
                Long.getLong("firn.index.memory-mb", Math.min(256, (machine / 32) >> 20)) << 20,
                disk == null ? Long.MAX_VALUE : disk << 20,
                disk == null ? 0.25 : 1,
                0.05,
                16,
                1500,
                131_072,
                1024,
                64,
                Duration.ofSeconds(10));
    }

    public IndexSettings withDiskBytes(long bytes) {
        return new IndexSettings(
                memoryBytes,
                bytes,
                diskShare,
                freeShare,
                scansBeforeBuild,
                valuesPerProbe,
                localRows,
                mostBehind,
                fewestKeys,
                grace);
    }
}
