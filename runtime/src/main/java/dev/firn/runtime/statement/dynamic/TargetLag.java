package dev.firn.runtime.statement.dynamic;

import com.google.common.math.LongMath;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Option;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** TARGET_LAG to and from text. Null seconds mean DOWNSTREAM. */
public final class TargetLag {
    static final double STANDARD = 60;
    static final String DOWNSTREAM = "DOWNSTREAM";

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12})\\s*([A-Z]+)");
    private static final Duration SHORTEST = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(3650);

    private record Unit(String name, long millis, String spellings) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("day", 86_400_000, "D|DAYS?"),
            new Unit("hour", 3_600_000, "H|HRS?|HOURS?"),
            new Unit("minute", 60_000, "M|MINS?|MINUTES?"),
            new Unit("second", 1000, "S|SECS?|SECONDS?"),
            new Unit("millisecond", 1, "MS|MSECS?|MILLISECS?|MILLISECONDS?"));

    private TargetLag() {}

    static @Nullable Double seconds(Option option) {
        if (option.keyword().equals(DOWNSTREAM)) {
            return null;
        }
        Matcher amount = AMOUNT.matcher(option.keyword());
        for (Unit unit : UNITS) {
            if (amount.matches() && amount.group(2).matches(unit.spellings())) {
                long millis = LongMath.saturatedMultiply(Long.parseLong(amount.group(1)), unit.millis());
                if (millis < SHORTEST.toMillis() || millis > LONGEST.toMillis()) {
                    throw option.invalid("from '" + text(SHORTEST) + "' to '" + text(LONGEST) + "'");
                }
                return millis / 1e3;
            }
        }
        throw option.invalid(
                "DOWNSTREAM, or a whole number of milliseconds, seconds, minutes, hours or days such as '5 minutes'");
    }

    /** TARGET_LAG_TYPE. */
    static @Nullable String type(@Nullable Double seconds, boolean scheduled) {
        return seconds != null ? "USER_DEFINED" : scheduled ? DOWNSTREAM : null;
    }

    static long millis(double seconds) {
        return Math.round(seconds * 1000);
    }

    static String text(@Nullable Double seconds) {
        return seconds == null ? DOWNSTREAM : text(Duration.ofMillis(millis(seconds)));
    }

    /** In the largest unit that divides it. */
    public static String text(Duration lag) {
        long millis = lag.toMillis();
        Unit unit = Lists.find(UNITS, larger -> millis % larger.millis() == 0).orElseThrow();
        long count = millis / unit.millis();
        return count + " " + unit.name() + (count == 1 ? "" : "s");
    }
}
