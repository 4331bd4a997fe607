package dev.firn.actors.api;

/** Why a refresh runs. Its inputs refresh for the same reason. */
public enum Trigger {
    SCHEDULED,
    MANUAL,
    CREATION
}
