package dev.firn.runtime.statement;

import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.statement.access.AccessControl;
import dev.firn.runtime.statement.database.DatabaseKind;
import dev.firn.runtime.statement.database.SchemaKind;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.dml.DataChanges;
import dev.firn.runtime.statement.dynamic.DynamicTableKind;
import dev.firn.runtime.statement.load.FileHandlers;
import dev.firn.runtime.statement.metadata.GetDdl;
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

/** Every statement that Firn runs. */
public final class StandardHandlers {
    private StandardHandlers() {}

    public static Handlers all() {
        Handlers handlers = new Handlers();
        Kinds kinds = new Kinds();
        kinds.add(new DatabaseKind(kinds));
        kinds.add(new SchemaKind(kinds));
        WarehouseKind.register(handlers, kinds);
        kinds.add(new TableKind());
        kinds.add(new ViewKind());
        kinds.add(new SequenceKind());
        kinds.add(new FunctionKind());
        kinds.add(new ProcedureKind());
        AccessControl.register(handlers, kinds);
        DynamicTableKind.register(handlers, kinds);
        StreamKind.register(handlers, kinds);
        TaskKind.register(handlers, kinds);
        IntegrationKind.register(handlers, kinds);
        FileHandlers.register(handlers, kinds);
        kinds.register(handlers);

        handlers.statement(
                Statement.Select.class,
                (context, select) -> context.execution()
                        .result(context.binder().query(select.query()).plan()));
        DataChanges.register(handlers);
        SessionStatements.register(handlers);
        SessionFunctions.register(handlers);
        Scripting.register(handlers);
        Listings.register(handlers, kinds);
        InformationSchema.register(handlers);
        QueryHistory.register(handlers);
        GetDdl.register(handlers, kinds);
        return handlers;
    }
}
