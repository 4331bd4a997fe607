package dev.firn.persistence.manifest;

import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.EditTotals;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The contents of a checkpoint's file: all that is stored of a table but its tail. No earlier manifest is ever needed.
 *
 * @param horizon the oldest version that can be read
 * @param garbage what this checkpoint and earlier ones have let go of, and readers may still need
 */
public record Manifest(Layout layout, VersionLog log, long horizon, List<Garbage> garbage) {
    public static final Manifest EMPTY = new Manifest(Layout.EMPTY, VersionLog.EMPTY, 1, List.of());

    /**
     * What only the readers of earlier checkpoints need.
     *
     * @param sequence the journal's commits up to this one
     */
    public record Garbage(long checkpoint, long sequence, List<String> files) {}

    /** The files that its versions need. */
    public Stream<String> files() {
        return Stream.concat(layout.files(), log.files().stream().map(VersionLog.LogFile::name));
    }

    /** Writes it, as the last file of an attempt. The totals are those of all commits up to the sequence number. */
    public Checkpoint write(WriteAttempt attempt, long number, long sequence, EditTotals totals) {
        String name = attempt.describe("manifest", this);
        attempt.finish();
        long expiresAt = LongStream.concat(
                        layout.past().stream().mapToLong(Slice::retired),
                        log.files().stream().mapToLong(file -> file.versions().last() + 1))
                .min()
                .orElse(Long.MAX_VALUE);
        return new Checkpoint(number, name, sequence, totals, layout.liveBytes(), expiresAt);
    }
}
