package dev.firn.actors.protocol;

/** An answer that is one number: a stamp, a position or an ordinal, as its request says. */
public record Number64(long value) implements Message {}
