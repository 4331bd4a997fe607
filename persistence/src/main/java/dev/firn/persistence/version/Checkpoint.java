package dev.firn.persistence.version;

/**
 * A manifest that describes the table as it was after some commit.
 *
 * @param number counts the table's checkpoints from 1
 * @param sequence the last commit that it covers
 * @param totals of all commits up to that one
 * @param bytes the size of its live files
 * @param expiresAt once no version before this one is needed, a new checkpoint can let go of some files
 */
public record Checkpoint(long number, String manifest, long sequence, EditTotals totals, long bytes, long expiresAt) {}
