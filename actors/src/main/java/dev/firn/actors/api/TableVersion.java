package dev.firn.actors.api;

/**
 * A table's rows after one commit. Store both parts to go on from it later.
 *
 * @param tableId stays through a rename, and differs after CREATE OR REPLACE
 * @param number 1 for the empty table, and one more for each commit that changes rows
 */
public record TableVersion(String tableId, long number) {}
