package dev.firn.runtime.statement.stream;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.delta.StreamPlans;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Relation;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.query.StreamReads;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Streams. A stream is a table actor without rows and with one offset, so it is locked and committed like a table.
 */
public record StreamKind(Engine engine, QueryExecutor queries) implements KindHandler {
    private static final String HAS_DATA = "SYSTEM$STREAM_HAS_DATA";

    public void register(Kinds kinds) {
        kinds.add(ObjectKind.STREAM, this);
        queries.functions().function(HAS_DATA, this::hasData);
    }

    /**
     * Uses only the commits' row counts, so changes that cancel out still count as data. So does an unfinished unload.
     */
    private Expr hasData(OperationContext context, List<Expr> arguments) {
        if (arguments.size() != 1
                || !(queries.constant(context, arguments.get(0), "The argument of " + HAS_DATA)
                        instanceof String name)) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, HAS_DATA + " takes the name of a stream, as text.");
        }
        CatalogObject stream = context.names().require(ObjectKind.STREAM, SqlParser.name(name));
        context.names().check(Privilege.SELECT, stream, null);
        StreamReads.Pending pending = queries.streams(context).peek(stream);
        boolean waiting = pending.rows().weight() > 0
                || engine.unloadOutbox(stream.id()).hasUnfinished(pending.from().unload());
        return waiting ? Expr.TRUE : Expr.FALSE;
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Create.Stream body = (Create.Stream) creation.statement().body();
        Name name = body.source().name();
        CatalogObject source = context.names().require(body.on(), name);
        boolean appendOnly = creation.options().value("APPEND_ONLY", Option::flag, false, false);
        boolean initial = creation.options().value("SHOW_INITIAL_ROWS", Option::flag, false, false);
        creation.options().finish();
        Source.Changes clause = queries.binder(context).changes(new Relation.Changes(body.source(), appendOnly, null));
        List<String> tables = clause.changed().tables();
        try {
            check(context, source, clause.changed());
        } catch (SqlException e) {
            throw e.at(name.position());
        }
        return new Definition.Stream(
                source.id(),
                tables,
                appendOnly,
                initial,
                queries.streams(context).start(clause, initial));
    }

    private static void check(OperationContext context, CatalogObject source, Source.Changed changed) {
        StreamPlans.of(changed);
        if (Lists.plus(changed.tables(), source.id()).stream()
                .anyMatch(context.session().temporaries()::holds)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "A stream on a temporary table or view is not supported. Read it with a CHANGES clause.");
        }
        if (changed.tables().size() > StreamOffset.MAX_TABLES) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A stream's view can read at most " + StreamOffset.MAX_TABLES
                            + " tables. Make it a dynamic table, and put the stream on that.");
        }
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> streams) {
        record Row(
                CatalogObject object,
                @Nullable Long staleAfter,
                @Nullable SqlException failure) {
            Definition.Stream stream() {
                return (Definition.Stream) object.definition();
            }
        }
        List<Row> rows = new ArrayList<>();
        for (CatalogObject object : streams) {
            try {
                rows.add(new Row(object, queries.streams(context).peek(object).staleAfter(), null));
            } catch (SqlException e) {
                rows.add(new Row(object, null, e));
            }
        }
        return ShowValues.located(context, Row::object)
                .text("owner", row -> row.object.owner())
                .text("comment", row -> ShowValues.comment(row.object))
                .text("table_name", row -> nameOf(context, row.stream().source()))
                .text(
                        "source_type",
                        row -> context.catalog()
                                .byId(row.stream().source())
                                .map(StreamKind::sourceType)
                                .orElse(null))
                .text(
                        "base_tables",
                        row -> String.join(", ", Lists.map(row.stream().tables(), table -> nameOf(context, table))))
                .text("type", row -> "DELTA")
                .text("stale", row -> row.failure != null && row.failure.code() == ErrorCode.STALE_STREAM)
                .text("mode", row -> row.stream().appendOnly() ? "APPEND_ONLY" : "DEFAULT")
                .time("stale_after", Row::staleAfter)
                .text(
                        "invalid_reason",
                        row -> row.failure == null
                                ? "N/A"
                                : row.failure.problem().message())
                .text("owner_role_type", row -> "ROLE")
                .rows(rows);
    }

    private static String nameOf(OperationContext context, String id) {
        return context.catalog()
                .byId(id)
                .filter(context.catalog().rights()::sees)
                .map(context.names()::qualified)
                .orElse("No privilege or table dropped");
    }

    private static String sourceType(CatalogObject source) {
        return switch (source.kind()) {
            case TABLE -> "Table";
            case DYNAMIC_TABLE -> "Dynamic Table";
            default -> "View";
        };
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Stream stream = (Definition.Stream) object.definition();
        CatalogObject source = context.catalog()
                .byId(stream.source())
                .filter(context.catalog().rights()::sees)
                .orElse(null);
        if (source == null) {
            return "-- The stream " + name.replace('\n', ' ') + " is on something that is gone or not authorized.";
        }
        return "create or replace stream " + name + " on "
                + source.kind().keyword().toLowerCase(Locale.ROOT) + " "
                + String.join(".", Lists.map(context.catalog().path(source), DdlText::name))
                + (stream.appendOnly() ? " APPEND_ONLY = TRUE" : "")
                + (stream.showsInitialRows() ? " SHOW_INITIAL_ROWS = TRUE" : "") + DdlText.comment(object) + ";";
    }
}
