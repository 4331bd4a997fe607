package dev.firn.planner.bind.name;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can use: its FROM's columns, then the aliases of its select list, then those of the
 * queries around it.
 *
 * @param aliases grows as the select list is bound
 */
public record Namespace(
        Scope scope, Map<String, Expr> aliases, @Nullable Namespace outer) {
    public Optional<Expr> find(Name name) {
        return scope.find(name)
                .map(Scope.Entry::value)
                .or(() -> Optional.ofNullable(name.qualifier().isEmpty() ? aliases.get(name.last()) : null))
                .or(() -> outer == null ? Optional.empty() : outer.find(name));
    }

    /** Whether the column is one of a query around this one. */
    public boolean isOuter(Column column) {
        return outer != null
                && (outer.scope.entries().stream()
                                .anyMatch(entry -> entry.value().equals(column))
                        || outer.isOuter(column));
    }

    public SqlException missing(Name name) {
        return new SqlException(
                ErrorCode.INVALID_IDENTIFIER, "Invalid identifier '" + name + "'." + hint(name), name.position());
    }

    private String hint(Name name) {
        List<Scope.Entry> entries = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (Namespace level = this; level != null; level = level.outer) {
            entries.addAll(level.scope.entries());
            known.addAll(name.qualifier().isEmpty() ? level.aliases.keySet() : Set.of());
        }
        known.addAll(Lists.map(Lists.filter(entries, entry -> entry.isIn(name.qualifier())), Scope.Entry::name));
        return Spelling.nearest(name.last(), known)
                .map(near -> Name.spell(Lists.plus(name.qualifier(), near)))
                .or(() -> Lists.find(entries, entry -> entry.name().equals(name.last()))
                        .map(Scope::shortest))
                .map(near -> " Did you mean " + near + "?")
                .orElseGet(() -> pathHint(name, entries));
    }

    private static String pathHint(Name name, List<Scope.Entry> entries) {
        boolean intoJson = entries.stream()
                .anyMatch(entry ->
                        entry.value().type().holdsJson() && name.qualifier().contains(entry.name()));
        return intoJson ? " A path into a VARIANT starts with a colon, as in COLUMN:key." : "";
    }
}
