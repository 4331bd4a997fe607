package dev.firn.persistence.version;

/**
 * What has become of a table's hidden state since a recompute for cost first dropped it.
 *
 * @param dropped whether the table has none now, so that no change can be applied
 * @param streak how many refreshes in a row have had a change worth applying, since the state was dropped or built
 * @param patience how long a streak it takes for dropped state to be built again
 */
public record StateUse(boolean dropped, int streak, int patience) {}
