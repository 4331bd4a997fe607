package dev.firn.persistence.version;

/**
 * One visible edit of a commit, as a table pushes it to its consumers.
 *
 * @param version the version that the commit made
 * @param edits how many visible edits the commit has, each in a batch of its own
 * @param change the edit as placed, which refers to its files, and its rows if they are few
 */
public record ChangeBatch(String table, long version, int edits, Written change) {}
