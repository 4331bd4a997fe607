package dev.firn.actors.protocol;

/** A warehouse's slots now, and for how long in all they have been in use. */
public record WarehouseStatus(int slots, int running, int queued, long usedMicros) implements Message {}
