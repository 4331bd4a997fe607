package dev.firn.runtime.statement.load;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.FunctionRegistry;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.write.TableWriter;

/** Adds everything about files to the statements that Firn runs. */
public final class FileHandlers {
    private FileHandlers() {}

    public static void register(
            Engine engine, QueryExecutor queries, TableWriter writer, StatementRunner statements, Kinds kinds) {
        kinds.add(ObjectKind.STAGE, new StageKind(engine));
        kinds.add(ObjectKind.FILE_FORMAT, new FileFormatKind());
        statements.handle(
                Transfer.CopyIntoTable.class,
                (context, copy) -> CopyIntoTable.run(engine, queries, writer, context, copy));
        // It writes no table, but consumes the streams that it reads.
        statements.handle(
                Transfer.CopyIntoLocation.class,
                (context, copy) -> CopyIntoLocation.run(engine, queries, writer, context, copy));
        FileStatements files = new FileStatements(engine);
        statements.handle(Transfer.ListFiles.class, files::list);
        statements.handle(Transfer.Remove.class, files::remove);
        statements.handle(Transfer.Put.class, files::put);
        FunctionRegistry functions = queries.functions();
        functions.stagedFiles(files::rows);
        functions.virtualTable(VirtualTable.INFER_SCHEMA, new SchemaInference(engine, queries)::rows);
        functions.virtualTable(
                VirtualTable.COPY_HISTORY, (context, given) -> CopyHistory.rows(engine.node(), context, given));
    }
}
