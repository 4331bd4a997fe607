package dev.firn.actors.protocol;

/**
 * Lets a table apply a resent write once.
 *
 * @param client one run of one node
 * @param settledBelow the client will not again send this table a request with a lower number
 */
public record RequestId(String client, long number, long settledBelow) {}
