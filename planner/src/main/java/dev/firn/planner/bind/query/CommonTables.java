package dev.firn.planner.bind.query;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Binds the tables of a WITH clause. Each is bound once, and copied for every reading after the first. */
final class CommonTables {
    /** How many times a recursive step may widen a column's type before the types must be stable. */
    private static final int MOST_WIDENINGS = 8;

    private static final AtomicLong NEXT_RECURSION = new AtomicLong();

    private CommonTables() {}

    static Environment declare(List<Query.CommonTable> tables, Environment outer) {
        Environment environment = outer;
        Set<String> declared = new HashSet<>();
        for (Query.CommonTable table : tables) {
            Name name = table.name();
            if (!declared.add(name.last())) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME, "This WITH defines " + name + " twice.", name.position());
            }
            Plan plan = named(table, bind(table, environment));
            AtomicBoolean read = new AtomicBoolean();
            environment = environment.withTable(
                    name.last(),
                    () -> Optional.of(
                            read.getAndSet(true) ? outer.limits().copy(plan).plan() : plan));
        }
        return environment;
    }

    private static Plan named(Query.CommonTable table, Plan plan) {
        if (!table.columns().isEmpty()
                && table.columns().size() != plan.columns().size()) {
            throw BindErrors.invalid(
                    table.name() + " names " + table.columns().size() + " columns, but its query has "
                            + plan.columns().size() + ".",
                    table.name().position());
        }
        return QueryBinder.renamed(plan, Lists.map(table.columns(), Name::last));
    }

    private static Plan bind(Query.CommonTable table, Environment environment) {
        if (!(table.query() instanceof Query.SetOperation union)
                || union.operator() != Query.SetOperator.UNION_ALL
                || union.byName()) {
            return QueryBinder.bind(table.query(), withoutRecursion(table.name(), environment));
        }
        String name = table.name().last();
        Supplier<Optional<Plan>> hidden = environment.commonTables().getOrDefault(name, Optional::empty);
        AtomicBoolean readsName = new AtomicBoolean();
        Plan anchor = QueryBinder.bind(union.inputs().get(0), environment.withTable(name, () -> {
            readsName.set(true);
            return hidden.get();
        }));
        if (!readsName.get()) {
            return BindErrors.at(union.position(), () -> recursive(table, union, anchor, environment));
        }
        // An anchor cannot read itself, so the name means the table that this one hides.
        List<Plan> rest = Lists.map(tail(union), input -> QueryBinder.bind(input, environment));
        return SetOperations.combine(union, Lists.concat(List.of(anchor), rest), environment);
    }

    /** Explains a table that reads itself in a way that is no recursion, unless the name has another meaning. */
    private static Environment withoutRecursion(Name name, Environment environment) {
        if (environment.commonTables().containsKey(name.last())) {
            return environment;
        }
        return environment.withTable(name.last(), () -> {
            if (environment.names().find(ObjectKind.TABLE, name).isPresent()) {
                return Optional.empty();
            }
            throw new SqlException(
                    ErrorCode.NOT_FOUND,
                    "Table '" + name
                            + "' does not exist. A CTE can read itself only after a first query and UNION ALL.");
        });
    }

    private static List<Query> tail(Query.SetOperation union) {
        return union.inputs().subList(1, union.inputs().size());
    }

    /** Binds the inputs after the first, repeatedly, until the column types stop changing. */
    private static Plan recursive(Query.CommonTable table, Query.SetOperation union, Plan anchor, Environment outer) {
        long id = NEXT_RECURSION.incrementAndGet();
        List<String> names = Lists.map(named(table, anchor).columns(), Column::name);
        List<SqlType> types = Lists.map(anchor.columns(), column -> Types.widest(column.type()));
        for (int attempt = 0; attempt < MOST_WIDENINGS; attempt++) {
            List<Field> fields = Column.fields(Lists.zip(names, types, Column::fresh));
            AtomicInteger readings = new AtomicInteger();
            Environment inner = outer.withTable(table.name().last(), () -> {
                readings.incrementAndGet();
                return Optional.of(Plan.Scan.of(new Source.PreviousRound(id), fields));
            });
            List<Plan> inputs = new ArrayList<>(List.of(anchor));
            List<Plan> anchors = new ArrayList<>(List.of(anchor));
            List<Plan> steps = new ArrayList<>();
            for (Query input : tail(union)) {
                Plan plan = QueryBinder.bind(input, inner);
                inputs.add(plan);
                (readings.getAndSet(0) == 0 ? anchors : steps).add(plan);
            }
            if (steps.isEmpty()) {
                return SetOperations.combine(union, inputs, outer);
            }
            List<SqlType> found = Lists.map(SetOperations.commonTypes(union, inputs), Types::widest);
            if (found.equals(types)) {
                outer.calls().putIfAbsent("RECURSIVE", table.name().position());
                Plan first = union(anchors, found, outer);
                return outer.limits()
                        .check(new Plan.Recursive(
                                id, first, union(steps, found, outer), Lists.map(first.columns(), Column::copy)));
            }
            types = found;
        }
        throw BindErrors.invalid(
                "The column types of " + table.name() + " change with every round. Cast its columns.",
                table.name().position());
    }

    private static Plan union(List<Plan> inputs, List<SqlType> types, Environment environment) {
        return Plans.unionAll(Lists.map(inputs, input -> SetOperations.cast(input, types, environment.settings())));
    }
}
