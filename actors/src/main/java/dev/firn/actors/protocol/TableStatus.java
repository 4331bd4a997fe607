package dev.firn.actors.protocol;

/**
 * A base table as SHOW describes it.
 *
 * @param lastStamp of its last commit; 0 if there was none
 * @param notedAt the stamp of the commit that set the note; 0 if that is not known
 */
public record TableStatus(long rows, long bytes, long lastStamp, String note, long notedAt) implements Message {}
