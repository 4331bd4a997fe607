package dev.firn.planner.bind.name;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a FROM clause, under the names that reach them.
 *
 * @param rowOrdinal the row's number from 0, when the clause is a lone GENERATOR
 * @param ragged whether a {@code $n} past the last column is NULL, as it is in staged files
 */
public record Scope(List<Entry> entries, @Nullable Expr rowOrdinal, boolean ragged) {
    public static final Scope EMPTY = new Scope(List.of());

    public enum Reach {
        ANY,
        /** One side of a USING column. */
        QUALIFIED,
        /** Left out of every star. */
        BY_NAME
    }

    /** The table is an alias or a whole name, any tail of which qualifies the column. */
    public record Entry(List<String> table, String name, Expr value, Reach reach) {
        boolean isIn(List<String> qualifier) {
            int skipped = table.size() - qualifier.size();
            return qualifier.isEmpty()
                    ? reach != Reach.QUALIFIED
                    : skipped >= 0 && table.subList(skipped, table.size()).equals(qualifier);
        }

        public Entry reached(Reach other) {
            return new Entry(table, name, value, other);
        }
    }

    public Scope(List<Entry> entries) {
        this(entries, null, false);
    }

    public static Scope of(List<String> table, List<Column> columns) {
        return new Scope(Lists.map(columns, column -> new Entry(table, column.name(), column, Reach.ANY)));
    }

    public Scope plus(Scope right) {
        return new Scope(Lists.concat(entries, right.entries));
    }

    /** What a star with this qualifier stands for. */
    public List<Entry> columns(List<String> qualifier) {
        return Lists.filter(entries, entry -> entry.reach != Reach.BY_NAME && entry.isIn(qualifier));
    }

    public Optional<Entry> find(Name name) {
        Entry found = null;
        for (Entry entry : entries) {
            if (entry.name.equals(name.last()) && entry.isIn(name.qualifier())) {
                if (found != null) {
                    throw ambiguous(name, found, entry);
                }
                found = entry;
            }
        }
        return Optional.ofNullable(found);
    }

    private static SqlException ambiguous(Name name, Entry first, Entry second) {
        String hint = first.table.isEmpty() || second.table.isEmpty() || first.table.equals(second.table)
                ? "Give the columns or their tables different aliases."
                : "Write " + shortest(first) + " or " + shortest(second) + ".";
        return new SqlException(
                ErrorCode.AMBIGUOUS_NAME, "Ambiguous column name '" + name + "'. " + hint, name.position());
    }

    static String shortest(Entry entry) {
        int size = entry.table.size();
        return Name.spell(Lists.plus(entry.table.subList(Math.max(0, size - 1), size), entry.name));
    }

    /** The scope under an alias, whose column names replace the first ones. */
    public Scope aliased(Name alias, List<Name> names) {
        List<Entry> shown = columns(List.of());
        if (names.size() > shown.size()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    alias + " names " + names.size() + " columns, but has " + shown.size() + ".",
                    alias.position());
        }
        List<Entry> renamed = new ArrayList<>();
        for (Entry entry : Lists.concat(shown, Lists.filter(entries, e -> e.reach == Reach.BY_NAME))) {
            String name =
                    renamed.size() < names.size() ? names.get(renamed.size()).last() : entry.name;
            renamed.add(new Entry(alias.parts(), name, entry.value, entry.reach));
        }
        return new Scope(List.copyOf(renamed), rowOrdinal, ragged);
    }
}
