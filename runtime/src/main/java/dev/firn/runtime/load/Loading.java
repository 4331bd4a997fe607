package dev.firn.runtime.load;

import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.ddl.Extension;
import dev.firn.runtime.ddl.Kinds;
import dev.firn.runtime.session.Handlers;

/** Adds everything about files to the statements that Firn runs. */
public final class Loading implements Extension {
    @Override
    public void register(Handlers handlers, Kinds kinds) {
        kinds.add(new StageKind());
        kinds.add(new FileFormatKind());
        handlers.statement(Transfer.CopyIntoTable.class, CopyIntoTable::run);
        handlers.statement(Transfer.CopyIntoLocation.class, FileStatements::unload);
        handlers.statement(Transfer.ListFiles.class, FileStatements::list);
        handlers.statement(Transfer.Remove.class, FileStatements::remove);
        handlers.statement(Transfer.Put.class, FileStatements::put);
        handlers.stagedFiles(FileStatements::rows);
    }
}
