package dev.firn.actors.time;

/** Spaces out work that can wait: a few may start at once, and the rest one after another. */
public final class Turns {
    private final long gap;
    private final long headStart;
    private long next;

    /** @param gap in microseconds */
    public Turns(int atOnce, long gap) {
        this.gap = gap;
        headStart = (atOnce - 1) * gap;
    }

    /** The instant at which the caller may start, which is now or later. */
    public synchronized long take(long now) {
        long turn = Math.max(next, now - headStart);
        next = turn + gap;
        return Math.max(turn, now);
    }
}
