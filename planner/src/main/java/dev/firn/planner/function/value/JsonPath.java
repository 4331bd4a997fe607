package dev.firn.planner.function.value;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Paths into semi-structured values. A step is a String key or a BigDecimal index. */
public final class JsonPath {
    private static final Pattern STEP = Pattern.compile(
            "\\s*(?:[.:]?\"([^\"]*)\"|\\[\\s*'([^']*)'\\s*]|\\[\\s*\"([^\"]*)\"\\s*]|[.:]?([^.:\\[\\]\"]+)|\\[\\s*(\\d{1,18})\\s*])");
    private static final int INDEX_GROUP = 5;
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][\\w$]*");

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

    /** The node at the end of the steps, or null if one of them leads nowhere. */
    public static @Nullable Object follow(Object root, List<Object> steps) {
        Object node = root;
        for (Object step : steps) {
            if (node instanceof Map<?, ?> members && step instanceof String key) {
                node = members.get(key);
            } else if (node instanceof List<?> elements && step instanceof BigDecimal index) {
                if (index.signum() < 0) {
                    throw Values.invalid("Invalid extraction path '" + index + "': an array index cannot be negative");
                }
                node = index.compareTo(BigDecimal.valueOf(elements.size())) < 0 ? elements.get(index.intValue()) : null;
            } else {
                return null;
            }
        }
        return node;
    }

    /** The path of a member, as FLATTEN shows it. */
    public static String member(String parent, String key) {
        return PLAIN_KEY.matcher(key).matches()
                ? (parent.isEmpty() ? key : parent + "." + key)
                : parent + "['" + key + "']";
    }
}
