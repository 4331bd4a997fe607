package dev.firn.persistence.manifest;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What is known of some consecutive versions. Each takes about ten bytes, stored as its differences from the one before. */
public final class VersionEntries {
    private static final int NUMBERS = 5;

    /**
     * One version.
     *
     * @param watermark every row that had come by then has a position below this, and every later one has not
     * @param inserted all rows added up to then, as are the deleted
     * @param clock the instant of its {@link Clocking}
     */
    public record Entry(long stamp, long watermark, long inserted, long deleted, long clock) {
        public Entry(long stamp, long watermark, long inserted, long deleted) {
            this(stamp, watermark, inserted, deleted, 0);
        }

        public long rows() {
            return inserted - deleted;
        }
    }

    private final long first;
    private final long[] numbers;

    private VersionEntries(long first, long[] numbers) {
        this.first = first;
        this.numbers = numbers;
    }

    /** Entries for the versions from one on. */
    public static VersionEntries of(long first, List<Entry> entries) {
        return new VersionEntries(
                first,
                entries.stream()
                        .flatMapToLong(entry -> LongStream.of(
                                entry.stamp(), entry.watermark(), entry.inserted(), entry.deleted(), entry.clock()))
                        .toArray());
    }

    @JsonCreator
    static VersionEntries decode(@JsonProperty("first") long first, @JsonProperty("steps") long[] steps) {
        for (int i = NUMBERS; i < steps.length; i++) {
            steps[i] += steps[i - NUMBERS];
        }
        return new VersionEntries(first, steps);
    }

    @JsonProperty("steps")
    long[] steps() {
        long[] steps = numbers.clone();
        for (int i = NUMBERS; i < steps.length; i++) {
            steps[i] -= numbers[i - NUMBERS];
        }
        return steps;
    }

    @JsonProperty("first")
    long first() {
        return first;
    }

    public Extent versions() {
        return new Extent(first, first + numbers.length / NUMBERS - 1);
    }

    public Entry get(long version) {
        int at = index(version);
        return new Entry(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]);
    }

    private int index(long version) {
        return Math.toIntExact(version - first) * NUMBERS;
    }

    /**
     * The last version that is stamped at or before an instant. Stamps need not rise: a refresh can have a data timestamp from
     * before a change of frozen rows that it follows.
     */
    OptionalLong at(long stamp) {
        for (int at = numbers.length - NUMBERS; at >= 0; at -= NUMBERS) {
            if (numbers[at] <= stamp) {
                return OptionalLong.of(first + at / NUMBERS);
            }
        }
        return OptionalLong.empty();
    }

    public long leastStamp() {
        return IntStream.range(0, numbers.length / NUMBERS)
                .mapToLong(entry -> numbers[entry * NUMBERS])
                .min()
                .orElseThrow();
    }

    /** With those that directly follow. */
    public VersionEntries plus(VersionEntries later) {
        return new VersionEntries(first, Longs.concat(numbers, later.numbers));
    }

    public VersionEntries only(Extent versions) {
        return new VersionEntries(
                versions.first(), Arrays.copyOfRange(numbers, index(versions.first()), index(versions.last() + 1)));
    }
}
