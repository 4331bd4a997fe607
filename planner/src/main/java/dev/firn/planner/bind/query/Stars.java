package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Namespace;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.NamePattern;
import dev.firn.planner.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Expands stars. */
final class Stars {
    private Stars() {}

    static List<Scope.Entry> expand(Expression.Star star, ExpressionBinder expressions) {
        List<Scope.Entry> all = expressions.scope().columns(star.qualifier());
        if (all.isEmpty()) {
            throw missing(star, expressions.scope());
        }
        List<Scope.Entry> entries = new ArrayList<>(all);
        if (star.ilike() != null) {
            NamePattern pattern = new NamePattern(star.ilike());
            entries.removeIf(entry -> !pattern.matches(entry.name()));
        }
        for (Name excluded : star.exclude()) {
            entries.remove(place(entries, excluded));
        }
        if (entries.isEmpty()) {
            throw BindErrors.invalid("This star leaves no column.", star.position());
        }
        for (Query.Item replaced : star.replace()) {
            int place = place(entries, Objects.requireNonNull(replaced.alias()));
            entries.set(place, entry(entries.get(place).name(), expressions.bind(replaced.value())));
        }
        List<Scope.Entry> before = List.copyOf(entries);
        for (Query.Item renamed : star.rename()) {
            if (!(renamed.value() instanceof Expression.Reference old)) {
                throw BindErrors.invalid(
                        "RENAME takes the name of a column.", renamed.value().position());
            }
            int place = place(before, old.name());
            entries.set(
                    place,
                    entry(
                            Objects.requireNonNull(renamed.alias()).last(),
                            before.get(place).value()));
        }
        return entries;
    }

    private static Scope.Entry entry(String name, Expr value) {
        return new Scope.Entry(List.of(), name, value, Scope.Reach.ANY);
    }

    private static int place(List<Scope.Entry> entries, Name name) {
        Scope scope = new Scope(Lists.map(entries, entry -> entry.reached(Scope.Reach.ANY)));
        Scope.Entry found = scope.find(name).orElseThrow(() -> new Namespace(scope, Map.of(), null).missing(name));
        return scope.entries().indexOf(found);
    }

    private static SqlException missing(Expression.Star star, Scope scope) {
        if (star.qualifier().isEmpty()) {
            return BindErrors.invalid("A star needs a FROM clause with columns.", star.position());
        }
        List<String> tables = Lists.distinct(Lists.flatMap(scope.entries(), Scope.Entry::table));
        return new SqlException(
                ErrorCode.INVALID_IDENTIFIER,
                "There is no table '" + Name.spell(star.qualifier()) + "' in the FROM clause."
                        + Names.suggestion(star.qualifier().get(star.qualifier().size() - 1), tables),
                star.position());
    }
}
