package dev.firn.actors.protocol;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/**
 * Lets a table apply a resent write once.
 *
 * @param client one run of one node
 * @param settledBelow the client will not again send this table a request with a lower number
 */
@JsonIgnoreProperties("retryKey") // Format 1 stored it.
public record RequestId(String client, long number, long settledBelow) {}
