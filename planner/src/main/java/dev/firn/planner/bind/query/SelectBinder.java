package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Namespace;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT with its ORDER BY. */
public final class SelectBinder {
    /** A bound part of the statement, with its position for errors. */
    private record Term(String name, Expr value, Position position) {
        Term after(GroupByBinder groups) {
            return new Term(name, BindErrors.at(position, () -> groups.after(value)), position);
        }
    }

    private final Environment environment;
    private final Query.Select select;
    private final SelectOperators operators;
    private final Namespace namespace;
    private final ExpressionBinder expressions;
    private List<Term> items = new ArrayList<>();

    public SelectBinder(Environment environment, Query.Select select, BoundRelation from) {
        this.environment = environment;
        this.select = select;
        operators = new SelectOperators(from.plan(), environment.limits());
        namespace = new Namespace(from.scope(), new HashMap<>(), environment.outer());
        expressions = new ExpressionBinder(environment, namespace, operators, Map.of());
    }

    public Plan bind(List<Query.Ordering> order, long offset, @Nullable Long limit) {
        select.items().forEach(this::addItem);
        if (select.where() != null) {
            operators.filter(rowLevel(
                    expressions.condition(select.where()),
                    "WHERE",
                    select.where().position()));
        }
        List<List<Expr>> sets = groupingSets();
        ExpressionBinder later = expressions.preferring(aggregatedAliases(sets));
        Term having = condition(later, select.having());
        Term qualify = condition(later, select.qualify());
        if (operators.traits(having.value).windowed()) {
            throw BindErrors.invalid(
                    "HAVING cannot use a window function. Filter on it with QUALIFY.", having.position);
        }
        List<Query.Ordering> keys = order.stream().flatMap(this::spelledOut).toList();
        List<Term> sorted = Lists.map(keys, this::orderTerm);

        if (select.grouping() != null || !operators.aggregates().isEmpty()) {
            GroupByBinder groups = new GroupByBinder(operators, environment.limits(), sets);
            items = Lists.map(items, term -> term.after(groups));
            sorted = Lists.map(sorted, term -> term.after(groups));
            having = having.after(groups);
            qualify = qualify.after(groups);
        }
        operators.filter(having.value);
        if (select.qualify() != null) {
            operators.prepareWindows(Lists.map(Lists.plus(Lists.concat(items, sorted), qualify), Term::value));
            operators.filter(qualify.value);
        }
        return finish(keys, sorted, offset, limit);
    }

    private void addItem(Query.Item item) {
        Position position = item.value().position();
        if (item.value() instanceof Expression.Star star) {
            for (Scope.Entry entry : Stars.expand(star, expressions)) {
                Expr value = operators.define(entry.name(), entry.value());
                items.add(new Term(entry.name(), value, position));
                if (star.rename().stream().anyMatch(renamed -> nameOf(renamed).equals(entry.name()))) {
                    namespace.aliases().putIfAbsent(entry.name(), value);
                }
            }
        } else {
            String name = nameOf(item);
            Expr bound = expressions.bind(item.value());
            Expr value = BindErrors.at(position, () -> operators.define(name, bound));
            items.add(new Term(name, value, position));
            if (item.alias() != null) {
                namespace.aliases().putIfAbsent(name, value);
            }
        }
        if (items.size() > ExpansionLimit.MAX_COLUMNS) {
            throw ExpansionLimit.tooManyColumns().at(position);
        }
    }

    private static String nameOf(Query.Item item) {
        if (item.alias() != null) {
            return item.alias().last();
        }
        if (item.value() instanceof Expression.Positional positional) {
            return "$" + positional.place();
        }
        return item.value() instanceof Expression.Reference reference
                ? reference.name().last()
                : item.text().toUpperCase(Locale.ROOT);
    }

    private Term condition(ExpressionBinder binder, @Nullable Expression condition) {
        return condition == null
                ? new Term("", Expr.TRUE, select.position())
                : new Term("", binder.condition(condition), condition.position());
    }

    private Expr rowLevel(Expr value, String clause, Position position) {
        SelectOperators.Traits traits = operators.traits(value);
        if (traits.aggregated() || traits.windowed()) {
            String remedy =
                    !clause.equals("WHERE") ? "" : " Filter on it with " + (traits.windowed() ? "QUALIFY." : "HAVING.");
            throw new SqlException(
                    ErrorCode.INVALID_GROUPING,
                    clause + " cannot use " + (traits.windowed() ? "a window function." : "an aggregate.") + remedy,
                    position);
        }
        return value;
    }

    private List<List<Expr>> groupingSets() {
        if (select.grouping() instanceof Query.GroupingSets grouping) {
            // A term that several sets share is bound once, so that it is one key.
            IdentityHashMap<Expression, Expr> bound = new IdentityHashMap<>();
            return Lists.map(
                    grouping.sets(), set -> Lists.map(set, term -> bound.computeIfAbsent(term, this::groupKey)));
        }
        if (select.grouping() == null) {
            return List.of(List.of());
        }
        boolean aggregates = !operators.aggregates().isEmpty();
        return List.of(Lists.filter(Lists.map(items, Term::value), value -> {
            SelectOperators.Traits traits = operators.traits(value);
            boolean constant = Exprs.isConstant(operators.definition(value).orElse(value));
            return !traits.aggregated() && !traits.windowed() && !(constant && aggregates);
        }));
    }

    private Expr groupKey(Expression term) {
        Expr key = itemAt(term, "GROUP BY").map(Term::value).orElseGet(() -> expressions.bind(term));
        return rowLevel(key, "GROUP BY", term.position());
    }

    private Optional<Term> itemAt(Expression term, String clause) {
        if (!(term instanceof Expression.Numeral number) || !number.digits().matches("-?\\d{1,9}")) {
            return Optional.empty();
        }
        int place = Integer.parseInt(number.digits());
        if (place < 1 || place > items.size()) {
            throw BindErrors.invalid(
                    clause + " " + place + " is not in the select list, whose items are numbered 1 to " + items.size()
                            + ".",
                    term.position());
        }
        return Optional.of(items.get(place - 1));
    }

    /** After grouping, an alias wins over a column of its name that is no key, and so could not be read at all. */
    private Map<String, Expr> aggregatedAliases(List<List<Expr>> sets) {
        Map<String, Expr> preferred = new HashMap<>();
        if (select.grouping() != null || !operators.aggregates().isEmpty()) {
            preferred.putAll(namespace.aliases());
            Set<Expr> keys = sets.stream().flatMap(List::stream).collect(Collectors.toSet());
            namespace.scope().columns(List.of()).stream()
                    .filter(entry -> keys.contains(entry.value()))
                    .forEach(entry -> preferred.remove(entry.name()));
        }
        return preferred;
    }

    private Stream<Query.Ordering> spelledOut(Query.Ordering key) {
        if (!(key.value() instanceof Expression.Star all)) {
            return Stream.of(key);
        }
        return IntStream.rangeClosed(1, items.size())
                .mapToObj(place -> new Query.Ordering(
                        new Expression.Numeral(Integer.toString(place), all.position()),
                        key.descending(),
                        key.nullsFirst()));
    }

    private Term orderTerm(Query.Ordering key) {
        Expression term = key.value();
        Expr value = itemAt(term, "ORDER BY")
                .or(() -> itemNamed(term))
                .map(Term::value)
                .orElseGet(() -> expressions.preferring(namespace.aliases()).bind(term));
        Expr same = items.stream()
                .map(Term::value)
                .filter(item -> operators.definition(item).filter(value::equals).isPresent())
                .findFirst()
                .orElse(value);
        return new Term("order", same, term.position());
    }

    private Optional<Term> itemNamed(Expression term) {
        if (!(term instanceof Expression.Reference reference)
                || !reference.name().qualifier().isEmpty()) {
            return Optional.empty();
        }
        List<Term> named =
                Lists.filter(items, item -> item.name.equals(reference.name().last()));
        if (named.stream().map(Term::value).distinct().count() > 1) {
            throw new SqlException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "Ambiguous column name '" + reference.name() + "'. Qualify it, or order by its number.",
                    term.position());
        }
        return named.stream().findFirst();
    }

    private Plan finish(List<Query.Ordering> keys, List<Term> sorted, long offset, @Nullable Long limit) {
        List<Expr> values = Lists.map(items, Term::value);
        List<Term> hidden = select.distinct() ? List.of() : Lists.filter(sorted, term -> !values.contains(term.value));
        List<Term> all = Lists.concat(items, hidden);
        operators.project(Lists.map(all, Term::name), Lists.map(all, Term::value));
        Plan plan = select.distinct() ? SetOperations.distinct(operators.plan()) : operators.plan();
        List<Column> columns = plan.columns();
        if (keys.isEmpty() && limit == null && offset == 0) {
            return plan;
        }
        Map<Expr, Expr> outputs = new HashMap<>();
        for (int i = 0; i < all.size(); i++) {
            Column output = columns.get(i);
            outputs.putIfAbsent(all.get(i).value, output);
            operators.definition(all.get(i).value).ifPresent(definition -> outputs.putIfAbsent(definition, output));
        }
        Set<Column> lost =
                new HashSet<>(((Plan.Project) operators.plan()).input().columns());
        List<SortKey> order = Lists.zip(keys, sorted, (key, term) -> {
            Expr value = outputs.containsKey(term.value) ? outputs.get(term.value) : over(outputs, term.value);
            if (Exprs.columns(value).stream()
                    .anyMatch(c -> lost.contains(c) || operators.definition(c).isPresent())) {
                throw BindErrors.invalid("With DISTINCT, ORDER BY can use only what is selected.", term.position);
            }
            return new SortKey(Operators.comparable(value), key.descending(), key.nullsFirst());
        });
        return Plans.select(new Plan.Sort(plan, order, offset, limit), columns.subList(0, items.size()));
    }

    private static Expr over(Map<Expr, Expr> outputs, Expr value) {
        Expr output = value instanceof Expr.Literal ? value : outputs.get(value);
        return output != null ? output : Exprs.mapChildren(value, child -> over(outputs, child));
    }
}
