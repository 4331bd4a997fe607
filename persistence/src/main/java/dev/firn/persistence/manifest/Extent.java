package dev.firn.persistence.manifest;

import dev.firn.planner.plan.Lists;
import java.util.List;

/** Consecutive positions or versions, both ends included. */
public record Extent(long first, long last) {
    public static final Extent ALL = from(0);

    public static Extent from(long first) {
        return new Extent(first, Long.MAX_VALUE);
    }

    public long length() {
        return last - first + 1;
    }

    public boolean contains(long value) {
        return first <= value && value <= last;
    }

    public boolean overlaps(Extent other) {
        return Math.max(first, other.first) <= Math.min(last, other.last);
    }

    public boolean encloses(Extent other) {
        return first <= other.first && other.last <= last;
    }

    /** What is left on either side of another. */
    List<Extent> without(Extent other) {
        return Lists.filter(
                List.of(
                        new Extent(first, Math.min(last, other.first - 1)),
                        new Extent(Math.max(first, other.last + 1), last)),
                rest -> rest.first <= rest.last);
    }
}
