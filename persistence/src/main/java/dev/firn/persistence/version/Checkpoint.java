package dev.firn.persistence.version;

/**
 * A manifest that lists the table's files as they were after some commit, perhaps compacted.
 *
 * @param manifest the manifest's file, which links to the one before it
 * @param sequence the last commit that it covers
 * @param version the version after that commit
 * @param bytes the size of the files that it lists
 */
public record Checkpoint(String manifest, long sequence, long version, long bytes) {}
