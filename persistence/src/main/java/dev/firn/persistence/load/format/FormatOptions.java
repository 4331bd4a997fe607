package dev.firn.persistence.load.format;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checked values for a set of options. */
public final class FormatOptions {
    private final List<FormatOption> known;
    private final Map<String, List<String>> values = new HashMap<>();

    /** The subject names what the options belong to, in messages. */
    FormatOptions(String subject, List<FormatOption> known, Map<String, List<String>> given) {
        this.known = known;
        given.forEach((name, value) -> values.put(name, find(subject, name).check(value)));
    }

    private FormatOption find(String subject, String name) {
        List<String> names = Lists.map(known, FormatOption::name);
        if (!names.contains(name)) {
            String hint = Spelling.nearest(name, names)
                    .map(near -> "Did you mean " + near + "?")
                    .orElse("It takes " + String.join(", ", names) + ".");
            throw refusal(name + " is not an option of " + subject + ". " + hint);
        }
        return known.get(names.indexOf(name));
    }

    public List<FormatOption> known() {
        return known;
    }

    public boolean given(FormatOption option) {
        return values.containsKey(option.name());
    }

    public List<String> list(FormatOption option) {
        return values.getOrDefault(option.name(), option.fallback());
    }

    public String text(FormatOption option) {
        return list(option).get(0);
    }

    public boolean flag(FormatOption option) {
        return Boolean.parseBoolean(text(option));
    }

    public long count(FormatOption option) {
        return Long.parseLong(text(option));
    }

    /** The error for options that cannot be used as given. */
    public static SqlException refusal(String message) {
        return new SqlException(ErrorCode.INVALID_OPTION, message);
    }
}
