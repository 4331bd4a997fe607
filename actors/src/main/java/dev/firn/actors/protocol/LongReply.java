package dev.firn.actors.protocol;

/** An answer that is one number: a stamp, a position or an ordinal, as its request says. */
public record LongReply(long value) implements Message {}
