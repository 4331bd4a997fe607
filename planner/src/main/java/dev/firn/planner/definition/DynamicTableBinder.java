package dev.firn.planner.definition;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.bind.query.FrozenCondition;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Binds a dynamic table's stored SQL against the current catalog, and checks that it still fits the table. */
public final class DynamicTableBinder {
    private DynamicTableBinder() {}

    /** The stored query as it is today, giving the table's own columns. */
    static Plan plan(Catalog catalog, DynamicTableDefinition table) {
        BoundQuery bound =
                explained("The query no longer compiles.", () -> Binder.stored(catalog, table.query(), table.text()));
        checkInputs(bound.plan());
        return fitted(bound.plan(), table);
    }

    /** The stored query, with the rules that maintain it. */
    public static MaintainedQuery query(Catalog catalog, DynamicTableDefinition table) {
        MaintainedQuery query = MaintainedQuery.of(
                plan(catalog, table), table.query().settings().zone());
        if (table.mode() == RefreshMode.INCREMENTAL && query.obstacle().isPresent()) {
            throw new SqlException(
                    ErrorCode.NOT_INCREMENTAL,
                    "The query can no longer be refreshed incrementally. "
                            + query.obstacle().get().reason() + " Define the table again with REFRESH_MODE = AUTO.");
        }
        return query;
    }

    /** Refuses a plan that reads anything but the present versions of tables. */
    public static void checkInputs(Plan plan) {
        Set<String> inputs = new HashSet<>();
        for (Source.Table input : Plans.tables(plan)) {
            if (!inputs.add(input.id()) && input.asOf() == null) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        input.name() + " is read both inside and outside DYNAMIC_TABLE_REFRESH_BOUNDARY. Choose one.");
            }
        }
        for (Plan.Scan scan : Plans.scans(plan)) {
            Source source = scan.source();
            if (source instanceof Source.Table table
                    ? table.asOf() != null
                    : !(source instanceof Source.PreviousRound)) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "A dynamic table cannot read metadata, streams, staged files or a past version. Copy the rows into a"
                                + " table, and read that.");
            }
        }
    }

    /**
     * Casts a column whose type has narrowed to the stored type. Any other difference is one that {@link
     * SchemaEvolution} could not follow.
     */
    private static Plan fitted(Plan plan, DynamicTableDefinition table) {
        List<String> given = Lists.map(plan.columns(), Column::name);
        if (!given.equals(Lists.map(table.fields(), Field::name))) {
            throw misfit("its columns are now " + String.join(", ", given));
        }
        // Store format 1 could give one id to two columns that a backfilled table gained.
        if (Set.copyOf(Lists.map(table.fields(), Field::id)).size() < given.size()) {
            throw misfit("two of its columns are stored as one");
        }
        List<Assignment> columns = Lists.zip(plan.columns(), table.fields(), (column, field) -> {
            if (!column.type().fitsIn(field.type()) && !holdsKurtosis(plan, column, field)) {
                throw misfit(
                        "column " + Name.spell(field.name()) + " was " + field.type() + " and is now " + column.type());
            }
            return column.type().equals(field.type())
                    ? Assignment.keep(column)
                    : Assignment.fresh(
                            field.name(), Casts.explicit(table.query().settings(), column, field.type()));
        });
        return Lists.map(columns, Assignment::column).equals(plan.columns()) ? plan : new Plan.Project(plan, columns);
    }

    /** Tables of store format 1 have KURTOSIS of a NUMBER, and what is computed from it, as a FLOAT. */
    private static boolean holdsKurtosis(Plan plan, Column column, Field field) {
        return column.type().is(SqlType.Kind.NUMBER)
                && field.type().is(SqlType.Kind.FLOAT)
                && Plans.aggregates(plan).stream()
                        .anyMatch(call -> call.function().name().equalsIgnoreCase("KURTOSIS"));
    }

    private static SqlException misfit(String difference) {
        return new SqlException(
                ErrorCode.TYPE_MISMATCH,
                "The query no longer fits the dynamic table: " + difference + ". Run CREATE OR ALTER DYNAMIC TABLE.");
    }

    /** The table's FROZEN WHERE over the query's columns, if it has one. */
    public static Optional<FrozenRegion> frozen(DynamicTableDefinition table, MaintainedQuery query) {
        return table.frozenWhere().map(text -> {
            FrozenRegion region = region(table, query, text);
            region.check(query.plan());
            return region;
        });
    }

    /** Binds a FROZEN WHERE condition, which may be one that the table had earlier. */
    public static FrozenRegion region(DynamicTableDefinition table, MaintainedQuery query, String text) {
        return explained(
                "FROZEN WHERE can use only the table's columns and built-in functions.",
                () -> new FrozenRegion(FrozenCondition.bind(table.query(), text, table.fields(), query.columns())));
    }

    /** The table's CLUSTER BY over the query's columns. */
    public static List<Expr> clusteringKeys(Catalog catalog, DynamicTableDefinition table, MaintainedQuery query) {
        return explained(
                "The clustering key no longer compiles.",
                () -> Clustering.keys(
                        Binder.of(catalog, table.query()), table.clusterBy(), table.fields(), query.columns()));
    }

    private static <T> T explained(String context, Supplier<T> binding) {
        try {
            return binding.get();
        } catch (SqlException e) {
            throw SqlException.causedBy(e, e.code(), context + " " + e.problem().message());
        }
    }
}
