package dev.firn.runtime.statement;

import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.access.AccessControl;
import dev.firn.runtime.ddl.Kinds;
import dev.firn.runtime.dynamic.DynamicTableKind;
import dev.firn.runtime.load.Loading;
import dev.firn.runtime.metadata.GetDdl;
import dev.firn.runtime.metadata.InformationSchema;
import dev.firn.runtime.metadata.Listings;
import dev.firn.runtime.metadata.QueryHistory;
import dev.firn.runtime.object.Databases;
import dev.firn.runtime.object.Procedures;
import dev.firn.runtime.object.Schemas;
import dev.firn.runtime.object.SequenceKind;
import dev.firn.runtime.object.SqlFunctions;
import dev.firn.runtime.object.Views;
import dev.firn.runtime.script.Scripting;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.stream.StreamKind;
import dev.firn.runtime.table.TableKind;
import dev.firn.runtime.task.TaskKind;
import dev.firn.runtime.warehouse.WarehouseKind;
import dev.firn.runtime.webhook.Integrations;

/** Every statement that Firn runs. */
public final class StandardHandlers {
    private StandardHandlers() {}

    public static Handlers all() {
        Handlers handlers = new Handlers();
        Kinds kinds = new Kinds();
        kinds.add(new Databases(kinds));
        kinds.add(new Schemas(kinds));
        WarehouseKind.register(handlers, kinds);
        kinds.add(new TableKind());
        kinds.add(new Views());
        kinds.add(new SequenceKind());
        kinds.add(new SqlFunctions());
        kinds.add(new Procedures());
        AccessControl.register(handlers, kinds);
        DynamicTableKind.register(handlers, kinds);
        StreamKind.register(handlers, kinds);
        TaskKind.register(handlers, kinds);
        Integrations.register(handlers, kinds);
        Loading.register(handlers, kinds);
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
