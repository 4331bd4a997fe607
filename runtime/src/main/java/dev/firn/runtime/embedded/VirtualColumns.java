package dev.firn.runtime.embedded;

import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.statement.dynamic.GraphHistory;
import dev.firn.runtime.statement.dynamic.RefreshRows;
import dev.firn.runtime.statement.dynamic.TableStates;
import dev.firn.runtime.statement.load.CopyHistory;
import dev.firn.runtime.statement.load.SchemaInference;
import dev.firn.runtime.statement.metadata.IndexListing;
import dev.firn.runtime.statement.metadata.InformationSchema;
import dev.firn.runtime.statement.metadata.QueryHistory;
import dev.firn.runtime.statement.task.TaskHistory;
import dev.firn.runtime.statement.task.TaskListings;
import dev.firn.runtime.statement.warehouse.Credits;
import java.util.List;

/** Tells the binder the columns of each monitoring function and metadata view. */
public final class VirtualColumns implements VirtualTable.ColumnSource {
    @Override
    public List<Field> columns(VirtualTable table) {
        Columns<?> columns = switch (table) {
            case DYNAMIC_TABLE_REFRESH_HISTORY -> RefreshRows.columns();
            case DYNAMIC_TABLES -> TableStates.columns();
            case DYNAMIC_TABLE_GRAPH_HISTORY -> GraphHistory.columns();
            case DYNAMIC_TABLE_METERING_HISTORY -> Credits.tableColumns();
            case WAREHOUSE_METERING_HISTORY -> Credits.warehouseColumns();
            case QUERY_HISTORY, QUERY_HISTORY_BY_SESSION, QUERY_HISTORY_BY_USER, QUERY_HISTORY_BY_WAREHOUSE ->
                QueryHistory.columns();
            case KEY_INDEXES -> IndexListing.columns();
            case COPY_HISTORY -> CopyHistory.columns();
            case INFER_SCHEMA -> SchemaInference.columns();
            case TASK_HISTORY -> TaskHistory.taskColumns();
            case ALERT_HISTORY -> TaskHistory.alertColumns();
            case TASK_DEPENDENTS -> TaskListings.dependentColumns();
            case DATABASES,
                    SCHEMATA,
                    TABLES,
                    VIEWS,
                    COLUMNS,
                    TABLE_CONSTRAINTS,
                    SEQUENCES,
                    FUNCTIONS,
                    PROCEDURES,
                    STAGES,
                    FILE_FORMATS -> InformationSchema.view(table).columns();
        };
        return columns.fields();
    }
}
