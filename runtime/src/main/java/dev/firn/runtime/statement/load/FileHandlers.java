package dev.firn.runtime.statement.load;

import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Handlers.Audience;
import dev.firn.runtime.statement.ddl.Kinds;

/** Adds everything about files to the statements that Firn runs. */
public final class FileHandlers {
    private FileHandlers() {}

    public static void register(Handlers handlers, Kinds kinds) {
        kinds.add(new StageKind());
        kinds.add(new FileFormatKind());
        handlers.statement(Transfer.CopyIntoTable.class, CopyIntoTable::run);
        // It writes no table, but consumes the streams that it reads.
        handlers.statement(Transfer.CopyIntoLocation.class, CopyIntoLocation::run);
        handlers.statement(Transfer.ListFiles.class, FileStatements::list);
        handlers.statement(Transfer.Remove.class, FileStatements::remove);
        handlers.statement(Transfer.Put.class, FileStatements::put);
        handlers.stagedFiles(FileStatements::rows);
        handlers.virtualTable(VirtualTable.INFER_SCHEMA.name(), Audience.ANY_ROLE, SchemaInference::rows);
        handlers.virtualTable(VirtualTable.COPY_HISTORY.name(), Audience.ANY_ROLE, CopyHistory::rows);
    }
}
