package dev.firn.loadtests.bench;

import java.util.Locale;

/**
 * One piece of work, measured on Firn and on what it is compared with in the same run.
 *
 * @param advantage how many times better Firn did; below 1 where it lost
 */
public record PeerComparison(String work, String peer, String peerFigure, String firnFigure, double advantage) {
    public static PeerComparison ofTimes(String work, String peer, double peerMillis, double firnMillis) {
        return new PeerComparison(work, peer, millis(peerMillis), millis(firnMillis), peerMillis / firnMillis);
    }

    public static PeerComparison ofRates(String work, String peer, double peerRows, double firnRows) {
        return new PeerComparison(work, peer, rate(peerRows), rate(firnRows), firnRows / peerRows);
    }

    String verdict() {
        return advantage >= 1
                ? String.format(Locale.ROOT, "%.1fx faster", advantage)
                : String.format(Locale.ROOT, "%.2fx slower", 1 / advantage);
    }

    private static String millis(double value) {
        return String.format(Locale.ROOT, value < 1 ? "%.3f ms" : value < 10 ? "%.1f ms" : "%,.0f ms", value);
    }

    private static String rate(double value) {
        return String.format(Locale.ROOT, "%,.0f rows/s", value);
    }
}
