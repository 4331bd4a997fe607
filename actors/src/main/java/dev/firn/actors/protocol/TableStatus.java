package dev.firn.actors.protocol;

/**
 * A base table as SHOW describes it.
 *
 * @param lastStamp of its last commit; 0 if there was none
 */
public record TableStatus(long rows, long bytes, long lastStamp) implements Message {}
