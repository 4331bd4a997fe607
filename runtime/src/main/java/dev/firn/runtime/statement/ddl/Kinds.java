package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import java.util.EnumMap;
import java.util.Map;

/** The handler of each kind of object. */
public final class Kinds {
    private final Engine engine;
    private final QueryExecutor queries;
    private final Map<ObjectKind, KindHandler> handlers = new EnumMap<>(ObjectKind.class);

    public Kinds(Engine engine, QueryExecutor queries) {
        this.engine = engine;
        this.queries = queries;
    }

    public void add(ObjectKind kind, KindHandler handler) {
        handlers.put(kind, handler);
    }

    public KindHandler of(ObjectKind kind) {
        KindHandler handler = handlers.get(kind);
        if (handler == null) {
            throw new SqlException(ErrorCode.UNSUPPORTED, kind.keyword() + " objects are not supported.");
        }
        return handler;
    }

    /** Adds the statements that work on any kind. */
    public void register(StatementRunner statements) {
        statements.handle(
                Create.class, (context, create) -> Creation.run(engine, queries, context, create, of(create.kind())));
        statements.handle(Alter.class, (context, alter) -> Alterations.run(engine, queries, context, alter, this));
        statements.handle(Statement.Drop.class, this::drop);
        statements.handle(Statement.Undrop.class, Undrops::run);
        statements.handle(Statement.Describe.class, this::describe);
    }

    /** The object that a statement names. As in Snowflake, TABLE also stands for a dynamic table. */
    static CatalogObject named(OperationContext context, ObjectKind kind, Name name) {
        CatalogObject object = context.names().requireAny(kind, name);
        return kind == ObjectKind.TABLE && object.kind() == ObjectKind.DYNAMIC_TABLE
                ? object
                : context.names().require(kind, name);
    }

    private Rows drop(OperationContext context, Statement.Drop drop) {
        context.commit();
        if (drop.ifExists() && context.names().find(drop.kind(), drop.name()).isEmpty()) {
            return Rows.status(
                    "Drop statement executed successfully (" + drop.name().last() + " already dropped).");
        }
        CatalogObject object = named(context, drop.kind(), drop.name());
        of(object.kind()).drop(context, object, drop);
        return Rows.status(object.name() + " successfully dropped.");
    }

    private Rows describe(OperationContext context, Statement.Describe describe) {
        CatalogObject object = context.names().requireAny(describe.kind(), describe.name());
        return of(object.kind()).describe(context, object, describe);
    }
}
