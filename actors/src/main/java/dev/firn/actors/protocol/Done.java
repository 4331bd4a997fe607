package dev.firn.actors.protocol;

/** An answer that only says that the request took effect. */
public record Done() implements Message {}
