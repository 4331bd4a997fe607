package dev.firn.runtime.embedded;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.access.AccessControl;
import dev.firn.runtime.statement.access.Authorizer;
import dev.firn.runtime.statement.database.DatabaseKind;
import dev.firn.runtime.statement.database.SchemaKind;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.dml.DataChanges;
import dev.firn.runtime.statement.dynamic.DynamicTableKind;
import dev.firn.runtime.statement.load.FileHandlers;
import dev.firn.runtime.statement.metadata.GetDdl;
import dev.firn.runtime.statement.metadata.IndexListing;
import dev.firn.runtime.statement.metadata.InformationSchema;
import dev.firn.runtime.statement.metadata.Listings;
import dev.firn.runtime.statement.metadata.QueryHistory;
import dev.firn.runtime.statement.routine.FunctionKind;
import dev.firn.runtime.statement.routine.ProcedureKind;
import dev.firn.runtime.statement.script.Scripting;
import dev.firn.runtime.statement.sequence.SequenceKind;
import dev.firn.runtime.statement.session.SessionFunctions;
import dev.firn.runtime.statement.session.SessionStatements;
import dev.firn.runtime.statement.stream.StreamKind;
import dev.firn.runtime.statement.table.TableKind;
import dev.firn.runtime.statement.task.TaskKind;
import dev.firn.runtime.statement.view.ViewKind;
import dev.firn.runtime.statement.warehouse.WarehouseKind;
import dev.firn.runtime.statement.webhook.IntegrationKind;
import dev.firn.runtime.write.LoadedFiles;
import dev.firn.runtime.write.TableWriter;

/** What carries out the operations of a node's sessions. Here each handler is made, and given the services that it needs. */
record SessionServices(Engine engine, QueryExecutor queries, TableWriter writer, StatementRunner statements) {
    static SessionServices of(Engine engine) {
        Node node = engine.node();
        QueryExecutor queries = new QueryExecutor(engine);
        TableWriter writer = new TableWriter(engine, queries, new LoadedFiles(engine));
        StatementRunner statements = new StatementRunner(new Authorizer(engine)::authorize);
        Kinds kinds = new Kinds(engine, queries);
        kinds.add(ObjectKind.DATABASE, new DatabaseKind(kinds));
        kinds.add(ObjectKind.SCHEMA, new SchemaKind(kinds));
        kinds.add(ObjectKind.TABLE, new TableKind(engine, queries, writer));
        kinds.add(ObjectKind.VIEW, new ViewKind());
        kinds.add(ObjectKind.SEQUENCE, new SequenceKind(node));
        kinds.add(ObjectKind.FUNCTION, new FunctionKind());
        kinds.add(ObjectKind.PROCEDURE, new ProcedureKind());
        kinds.register(statements);
        AccessControl.register(statements, kinds);
        new WarehouseKind(node, queries).register(kinds);
        new DynamicTableKind(engine, queries).register(statements, kinds);
        new StreamKind(engine, queries).register(kinds);
        TaskKind.register(node, queries, statements, kinds);
        new IntegrationKind(engine, queries).register(kinds);
        FileHandlers.register(engine, queries, writer, statements, kinds);
        statements.handle(
                Statement.Select.class,
                (context, select) -> queries.result(
                        context, queries.binder(context).query(select.query()).plan()));
        new DataChanges(engine, queries, writer).register(statements);
        new SessionStatements(queries).register(statements);
        new SessionFunctions(queries).register();
        new Scripting(queries, statements).register();
        new Listings(node, kinds).register(statements);
        InformationSchema.register(node, queries);
        new QueryHistory(node, queries).register();
        new IndexListing(engine, queries).register();
        new GetDdl(queries).register(kinds);
        return new SessionServices(engine, queries, writer, statements);
    }
}
