package dev.firn.runtime.statement.dynamic;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Option;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** TARGET_LAG to and from text. Null seconds mean DOWNSTREAM. */
final class TargetLag {
    static final long STANDARD = 60;

    private static final String DOWNSTREAM = "DOWNSTREAM";
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})\\s*([A-Z]+)");
    private static final long LONGEST = Duration.ofDays(3650).toSeconds();

    private record Unit(String name, long seconds, String spellings) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("day", 86_400, "D|DAYS?"),
            new Unit("hour", 3600, "H|HRS?|HOURS?"),
            new Unit("minute", 60, "M|MINS?|MINUTES?"),
            new Unit("second", 1, "S|SECS?|SECONDS?"));

    private TargetLag() {}

    static @Nullable Long seconds(Option option) {
        if (option.keyword().equals(DOWNSTREAM)) {
            return null;
        }
        Matcher amount = AMOUNT.matcher(option.keyword());
        for (Unit unit : UNITS) {
            if (amount.matches() && amount.group(2).matches(unit.spellings())) {
                long seconds = Long.parseLong(amount.group(1)) * unit.seconds();
                if (seconds < 1 || seconds > LONGEST) {
                    throw option.invalid("from '1 second' to '" + text(LONGEST) + "'");
                }
                return seconds;
            }
        }
        throw option.invalid("DOWNSTREAM, or a whole number of seconds, minutes, hours or days such as '5 minutes'");
    }

    /** TARGET_LAG_TYPE. */
    static @Nullable String type(@Nullable Long seconds, boolean scheduled) {
        return seconds != null ? "USER_DEFINED" : scheduled ? DOWNSTREAM : null;
    }

    /** In the largest unit that divides it. */
    static String text(@Nullable Long seconds) {
        if (seconds == null) {
            return DOWNSTREAM;
        }
        Unit unit = Lists.find(UNITS, larger -> seconds % larger.seconds() == 0).orElseThrow();
        long count = seconds / unit.seconds();
        return count + " " + unit.name() + (count == 1 ? "" : "s");
    }
}
