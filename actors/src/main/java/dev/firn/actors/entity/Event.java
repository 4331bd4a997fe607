package dev.firn.actors.entity;

/** Something that happened to an actor, as the journal keeps it. */
public interface Event {}
