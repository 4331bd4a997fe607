package dev.firn.actors.protocol;

/** The answer that says nothing more than that the request took effect. */
public record Done() implements Message {}
