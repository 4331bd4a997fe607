package dev.firn.actors.protocol;

/** Why a refresh runs. Its inputs refresh for the same reason. */
public enum Trigger {
    SCHEDULED,
    MANUAL,
    CREATION
}
