package dev.firn.planner.type;

import java.time.ZoneId;

/** The session parameters that change what an expression means. Views and dynamic tables keep those of their CREATE. */
public record Settings(String timeZone, int weekStart, int weekOfYearPolicy) {
    public static final Settings DEFAULT = new Settings("America/Los_Angeles", 0, 0);

    public ZoneId zone() {
        return ZoneId.of(timeZone);
    }
}
