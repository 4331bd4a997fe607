package dev.firn.runtime.frontend.console;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The qualified names that a task's text reads and writes, going by the word before each. A task is bound only as it
 * runs, so this is a guess for drawing: names that lead nowhere are dropped later, and procedures are not followed.
 */
record TaskReferences(Set<String> read, Set<String> written) {
    private static final String PART = "(?:\"(?:[^\"]++|\"\")++\"|[\\p{L}_][\\p{L}\\p{Nd}_$]*+)";
    private static final String NAME = PART + "(?:\\." + PART + "){0,2}";
    private static final Pattern LISTED = Pattern.compile(NAME);
    private static final Pattern REFERENCE = Pattern.compile("(?is)--[^\n]*+|/\\*.*?(?:\\*/|\\z)"
            + "|\\b(?:INTO|UPDATE(?!\\s+SET\\b)|DELETE\\s+FROM|TRUNCATE(?:\\s+TABLE)?|DYNAMIC\\s+TABLE)\\s+(?<written>"
            + NAME + ")"
            + "|(?:\\b(?:FROM|JOIN|USING)\\s+|STREAM_HAS_DATA\\s*\\(\\s*')(?<read>" + NAME + ")");

    /** The schema is the task's own, with its database. */
    static TaskReferences in(String sql, List<String> schema) {
        TaskReferences references = new TaskReferences(new HashSet<>(), new HashSet<>());
        Matcher found = REFERENCE.matcher(sql);
        while (found.find()) {
            qualified(found.group("read"), schema).ifPresent(references.read()::add);
            qualified(found.group("written"), schema).ifPresent(references.written()::add);
        }
        return references;
    }

    /** The names of a list with commas, which a quoted name may hold too. */
    static List<String> list(String names) {
        return LISTED.matcher(names).results().map(MatchResult::group).toList();
    }

    private static Optional<String> qualified(@Nullable String name, List<String> schema) {
        try {
            return Optional.ofNullable(name)
                    .map(text -> SqlParser.name(text).parts())
                    .map(parts -> Name.spell(Lists.concat(schema.subList(0, 3 - parts.size()), parts)));
        } catch (SqlException tooLong) {
            return Optional.empty();
        }
    }
}
