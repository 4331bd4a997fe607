package dev.firn.planner.function.value;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Paths into semi-structured values. A step is a String key or a BigDecimal index. */
public final class JsonPath {
    private static final Pattern STEP = Pattern.compile(
            "\\s*(?:[.:]?\"([^\"]*)\"|\\[\\s*'([^']*)'\\s*]|\\[\\s*\"([^\"]*)\"\\s*]|[.:]?([^.:\\[\\]\"]+)|\\[\\s*(\\d{1,18})\\s*])");
    private static final int INDEX_GROUP = 5;
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][\\w$]*");

    private static final BigDecimal LAST_INDEX = BigDecimal.valueOf(Integer.MAX_VALUE);
    private static final String UNDEFINED = Json.write(Json.UNDEFINED);

    private JsonPath() {}

    /** Reads text such as {@code a.b[0]."c d"}. */
    public static List<Object> parse(String path) {
        List<Object> steps = new ArrayList<>();
        Matcher matcher = STEP.matcher(path);
        for (int at = 0; at < path.length(); at = matcher.end()) {
            if (!matcher.region(at, path.length()).lookingAt()) {
                throw Values.invalid("Invalid extraction path " + Values.quote(path) + " at position " + (at + 1));
            }
            int group = 1;
            while (matcher.group(group) == null) {
                group++;
            }
            steps.add(group == INDEX_GROUP ? new BigDecimal(matcher.group(group)) : matcher.group(group));
        }
        return steps;
    }

    /** The part of a canonical value at the end of the steps, or null if one of them leads nowhere or to SQL's NULL. */
    public static @Nullable String follow(String canonical, List<Object> steps) {
        int at = 0;
        for (int i = 0; i < steps.size() && at >= 0; i++) {
            if (steps.get(i) instanceof String key) {
                at = CanonicalText.member(canonical, at, key);
            } else if (steps.get(i) instanceof BigDecimal index && index.signum() >= 0) {
                at = CanonicalText.element(canonical, at, index.min(LAST_INDEX).intValue());
            } else {
                return null;
            }
        }
        String found = at < 0 ? null : canonical.substring(at, CanonicalText.end(canonical, at));
        return UNDEFINED.equals(found) ? null : found;
    }

    /** The path of a member, as FLATTEN shows it. */
    public static String member(String parent, String key) {
        return PLAIN_KEY.matcher(key).matches()
                ? (parent.isEmpty() ? key : parent + "." + key)
                : parent + "['" + key + "']";
    }
}
