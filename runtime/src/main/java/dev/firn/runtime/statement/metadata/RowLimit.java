package dev.firn.runtime.statement.metadata;

import dev.firn.planner.catalog.VirtualTable;
import dev.firn.runtime.session.OperationContext;
import java.util.List;

/** The most rows that a monitoring function or view gives. It applies before WHERE, so the user is told of each cut. */
public record RowLimit(OperationContext context, int rows, String advice) {
    private static final int GREATEST = 100_000;

    /** For a history that is read without a RESULT_LIMIT to choose. */
    public static RowLimit greatest(OperationContext context) {
        return new RowLimit(context, GREATEST, "Give the table function a shorter range of time.");
    }

    /** How many rows to read. The extra one shows whether the result was cut. */
    public int toRead() {
        return rows + 1;
    }

    /** The first of the rows found, which for a history are the newest. */
    public <T> List<T> cut(VirtualTable table, List<T> found) {
        if (found.size() <= rows) {
            return found;
        }
        context.progress().metrics().noteCut();
        context.notice(
                table + " was cut to " + rows + (rows == 1 ? " row" : " rows") + ", before any WHERE. " + advice);
        return found.subList(0, rows);
    }
}
