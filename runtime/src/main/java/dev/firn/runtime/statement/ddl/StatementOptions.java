package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.OperationContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of one statement, each to be taken by whoever understands it. What is left is accepted with a notice if
 * it cannot change results or access, and is otherwise refused by name.
 */
public final class StatementOptions {
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "TAG",
            "COPY TAGS",
            "CONTACT",
            "LOG_LEVEL",
            "TRACE_LEVEL",
            "METRIC_LEVEL",
            "DATA_METRIC_SCHEDULE",
            "MEMOIZABLE");
    /** Features that Firn lacks, each with the value that turns it off. Generated DDL often spells these out. */
    private static final Map<String, String> ONLY_OFF =
            Map.of("ROW_TIMESTAMP", "FALSE", "ENABLE_SCHEMA_EVOLUTION", "FALSE", "DEFAULT_DDL_COLLATION", "");

    private static final Set<String> UNSUPPORTED = Set.of(
            "REQUIRE USER",
            "SECURE",
            "RESOURCE_MONITOR",
            "WEBHOOK_SECRET",
            "ERROR_INTEGRATION",
            "SUCCESS_INTEGRATION",
            "EXTERNAL_VOLUME",
            "CATALOG");

    private final OperationContext context;
    private final String statement;
    private final Map<String, Option> set = new LinkedHashMap<>();
    private final Map<String, Name> unset = new LinkedHashMap<>();
    private final Set<String> known = new TreeSet<>();

    /** The statement is named as messages should name it, such as {@code CREATE TABLE}. */
    public StatementOptions(OperationContext context, String statement, List<Option> set, List<Name> unset) {
        this.context = context;
        this.statement = statement;
        set.forEach(option -> this.set.put(option.name(), option));
        unset.forEach(name -> this.unset.put(name.last(), name));
    }

    /** The object that an option names, bare or in a string. */
    public static Name nameIn(Option option) {
        Option.Value value =
                option.value() instanceof Option.Items items && items.values().size() == 1
                        ? items.values().get(0)
                        : option.value();
        return value instanceof Option.Word word
                ? word.name()
                : new Name(
                        SqlParser.name(new Option(option.name(), value, option.position()).text())
                                .parts(),
                        option.position());
    }

    public Optional<Option> take(String name) {
        known.add(name);
        return Optional.ofNullable(set.remove(name));
    }

    /** Takes all that is still set, for a handler that checks names itself. */
    public List<Option> takeRest() {
        List<Option> rest = List.copyOf(set.values());
        set.clear();
        return rest;
    }

    /** Takes the name from an UNSET, and says whether it was there. */
    public boolean unsets(String name) {
        return unset.remove(name) != null;
    }

    /** The value after this statement: what it sets, the standard one if it unsets it, or else the current one. */
    public <T> T value(String name, Function<Option, T> reader, T standard, T current) {
        T otherwise = unsets(name) ? standard : current;
        return take(name).map(reader).orElse(otherwise);
    }

    /** The stored options after this statement has set or unset one of them. A reader that gives null unsets it too. */
    public <T> StoredOptions apply(StoredOptions stored, OptionKey<T> key, Function<Option, @Nullable T> reader) {
        StoredOptions kept = unsets(key.name()) ? stored.without(key) : stored;
        return take(key.name())
                .map(option -> kept.with(key, reader.apply(option)))
                .orElse(kept);
    }

    /** Accepts an option only with the one value by which Firn works. */
    public void requireOnly(String name, String value) {
        unset.remove(name);
        Option option = set.remove(name);
        if (option != null && !option.keyword().equals(value)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    name + " is supported only with the value " + value + ".",
                    option.position());
        }
    }

    /** Accepts options that mean nothing here, with a notice. */
    public void ignore(Collection<String> names) {
        for (String name : names) {
            if (set.remove(name) != null) {
                context.notice(name + " has no effect in Firn.");
            }
            unset.remove(name);
        }
    }

    /** Refuses whatever was not taken. */
    public void finish() {
        set.values()
                .removeIf(option ->
                        ONLY_OFF.containsKey(option.name()) && option.keyword().equals(ONLY_OFF.get(option.name())));
        unset.keySet().removeAll(ONLY_OFF.keySet());
        ignore(Lists.filter(Lists.concat(set.keySet(), unset.keySet()), WITHOUT_EFFECT::contains));
        if (!set.isEmpty()) {
            Option option = set.values().iterator().next();
            throw refusal(option.name(), option.position());
        }
        if (!unset.isEmpty()) {
            Name name = unset.values().iterator().next();
            throw known.contains(name.last())
                    ? new SqlException(
                            ErrorCode.INVALID_OPTION, name + " cannot be unset. Set it instead.", name.position())
                    : refusal(name.last(), name.position());
        }
    }

    private SqlException refusal(String name, Position position) {
        if (UNSUPPORTED.contains(name) || ONLY_OFF.containsKey(name)) {
            return new SqlException(ErrorCode.UNSUPPORTED, name + " is not supported. Leave it out.", position);
        }
        String hint = Spelling.nearest(name, known)
                .map(near -> "Did you mean " + near + "?")
                .orElse("It takes " + String.join(", ", known) + ".");
        return new SqlException(ErrorCode.INVALID_OPTION, statement + " has no option " + name + ". " + hint, position);
    }
}
