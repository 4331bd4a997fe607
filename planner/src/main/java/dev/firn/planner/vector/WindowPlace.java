package dev.firn.planner.vector;

/**
 * Where a row stands in its window. Places count from 0 in the partition, and each range leaves out its end.
 *
 * @param partition the row at each place
 * @param peerGroup how many distinct ordering values come before this row's
 */
@SuppressWarnings("ArrayRecordComponent") // The rows are only read, never compared.
public record WindowPlace(
        int[] partition, int place, int peerGroup, int peersFrom, int peersUntil, int frameFrom, int frameUntil) {
    public int row() {
        return partition[place];
    }
}
