package dev.firn.runtime.statement.dynamic;

import com.google.common.base.Strings;
import dev.firn.actors.client.Snapshot;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.Explanation;
import dev.firn.planner.delta.Explanation.Line;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.Materializations;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** EXPLAIN: how each operator of a query is, or would be, kept up to date. */
record Explanations(Engine engine, QueryExecutor queries) {

    void register(StatementRunner statements) {
        statements.handle(Statement.Explain.class, this::explain);
        statements.handle(Statement.ExplainDynamicTable.class, this::existing);
    }

    private Rows explain(OperationContext context, Statement.Explain explain) {
        if (explain.statement() instanceof Create create) {
            DynamicTableDeclaration declared =
                    DynamicTableDeclaration.of(queries, context, Creation.dryRun(engine, queries, context, create));
            return rows(declared.query(), declared.definition().mode(), part -> "One table");
        }
        if (explain.statement() instanceof Statement.Select select) {
            Plan plan = queries.binder(context).query(select.query()).plan();
            List<CatalogObject> views = Materializations.chosenFor(engine, context, plan);
            if (!views.isEmpty()) {
                return rows(
                        Lists.map(
                                views,
                                view -> new Line(
                                        "Materialized view " + context.names().qualified(view),
                                        "Read in place of its table",
                                        OptionalInt.empty(),
                                        "Much of the table has changed since the view was last maintained",
                                        List.of())),
                        part -> "");
            }
            DynamicTableBinder.checkInputs(plan);
            return rows(MaintainedQuery.of(plan, context.settings().zone()), RefreshMode.AUTO, part -> "One table");
        }
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "EXPLAIN of DML is not supported. It takes a query, a dynamic table or its CREATE.");
    }

    private Rows existing(OperationContext context, Statement.ExplainDynamicTable explain) {
        CatalogObject table = context.names().require(ObjectKind.DYNAMIC_TABLE, explain.name());
        DynamicTableDefinition definition = (DynamicTableDefinition) table.definition();
        MaintainedQuery query =
                DynamicTableBinder.query(context.view().lasting().seenByOwnerOf(table), definition);
        if (ObservedTable.all(engine.node(), context, List.of(table)).stream()
                .allMatch(observed -> observed.status().dataTimestamp() == null)) {
            return rows(query, definition.mode(), part -> "Not built yet");
        }
        try (Snapshot snapshot = engine.node().tables().read(List.of(table))) {
            Layout layout = engine.store()
                    .image(Objects.requireNonNull(snapshot.versions().get(table.id())))
                    .layout();
            Rows operators = rows(query, definition.mode(), part -> size(layout.live(part)));
            return new Rows(operators.columns(), Lists.concat(operators.values(), indexes(context, table, query)));
        }
    }

    /** This node's indexes of the table, and of those of its inputs that the caller monitors. */
    private List<List<@Nullable Object>> indexes(OperationContext context, CatalogObject table, MaintainedQuery query) {
        MonitoringArguments caller = new MonitoringArguments(context, Map.of());
        Map<String, String> names = new HashMap<>(Map.of(table.id(), "its own rows"));
        Lists.filter(query.inputs(), input -> caller.monitors(input.id()))
                .forEach(input -> names.put(input.id(), input.name()));
        return Lists.map(
                Lists.filter(
                        engine.indexes().status(),
                        index -> index.table().equals(table.id())
                                || (index.part() == Layout.VISIBLE && names.containsKey(index.table()))),
                index -> List.of(
                        "Index of "
                                + (index.part() == Layout.VISIBLE
                                        ? names.get(index.table())
                                        : "hidden state " + index.part())
                                + " (" + index.key() + ")",
                        index.state() + ": " + index.lookups() + " lookups found " + index.rowsFound() + " rows, and "
                                + index.scans() + " scanned instead",
                        index.rows() + " rows in " + index.bytes() + " bytes",
                        Strings.nullToEmpty(index.reason()),
                        ""));
    }

    private static String size(List<Slice> live) {
        return Lists.sum(live, Slice::rows) + " rows in "
                + Lists.sum(live, slice -> slice.fragment().bytes()) + " bytes";
    }

    private static Rows rows(MaintainedQuery query, RefreshMode mode, IntFunction<String> hiddenState) {
        Line whole = new Line(
                "Whole query",
                "Recomputed on every refresh. REFRESH_MODE is FULL.",
                OptionalInt.empty(),
                "Always.",
                JavaForms.missing(query.recompute().rows()));
        return rows(mode == RefreshMode.FULL ? List.of(whole) : Explanation.of(query), hiddenState);
    }

    private static Rows rows(List<Line> lines, IntFunction<String> hiddenState) {
        return new Columns<Line>()
                .text("operator", Line::operator)
                .text("strategy", Line::strategy)
                .text(
                        "hidden_state",
                        line -> line.part().isPresent()
                                ? hiddenState.apply(line.part().getAsInt())
                                : "")
                .text("costly_when", Line::costlyWhen)
                .text(
                        "executor",
                        line -> line.needDuckDb().isEmpty()
                                ? "Inline while its rows are few"
                                : "DuckDB, for " + String.join(", ", line.needDuckDb()))
                .rows(lines);
    }
}
