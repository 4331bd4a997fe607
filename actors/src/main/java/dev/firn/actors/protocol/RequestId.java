package dev.firn.actors.protocol;

/**
 * Lets a table apply a resent write once.
 *
 * @param client one run of one node
 * @param settledBelow the client will not again send this table a request with a lower number
 * @param retryKey stands for the user's request, whichever node it reaches; or else is {@link #NO_KEY}
 */
public record RequestId(String client, long number, long settledBelow, long retryKey) {
    public static final long NO_KEY = 0;
}
