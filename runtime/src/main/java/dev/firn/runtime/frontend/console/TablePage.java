package dev.firn.runtime.frontend.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.Quoting;
import dev.firn.runtime.frontend.protocol.Protocol;

/** The data and the buttons of a dynamic table's page. The table is given by its qualified name. */
record TablePage(UserSql sql, String table) {
    private static final int MAX_REFRESHES = 5000;
    private static final String HISTORY = """
            FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(
              NAME => :1, DATA_TIMESTAMP_START => DATEADD(minute, :2, CURRENT_TIMESTAMP()), RESULT_LIMIT => :3))
            WHERE qualified_name = :1
            """;

    /** What changes from second to second. Refreshes that found no change are listed only if all are asked for. */
    JsonNode activity(String minutes, boolean all) {
        if (!minutes.matches("[1-9]\\d{0,4}")) {
            throw new SqlException(ErrorCode.BAD_REQUEST, "Give minutes from 1 to 99999.");
        }
        int since = -Integer.parseInt(minutes);
        ArrayNode state = sql.rows(
                "SELECT *, CURRENT_TIMESTAMP() AS now FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(NAME => :1))"
                        + " WHERE qualified_name = :1",
                table);
        if (state.isEmpty()) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND, "Dynamic table '" + table + "' does not exist or not authorized.");
        }
        ObjectNode page = Protocol.object().put("limit", MAX_REFRESHES);
        page.set("state", state.get(0));
        page.set(
                "lags",
                sql.section(
                        "SELECT refresh_end_time AS at, lag_before_sec AS before, lag_after_sec AS after " + HISTORY
                                + "AND state = 'SUCCEEDED' ORDER BY 1",
                        table,
                        since,
                        MAX_REFRESHES));
        page.set(
                "refreshes",
                sql.section(
                        """
                SELECT data_timestamp, refresh_start_time, state, state_message, refresh_trigger, refresh_action,
                       refresh_reason, rows_inserted, rows_deleted, statistics
                """ + HISTORY
                                + "AND (:4 OR refresh_action IS DISTINCT FROM 'NO_DATA') ORDER BY data_timestamp DESC LIMIT 100",
                        table,
                        all ? since : -7 * 24 * 60,
                        all ? 100 : MAX_REFRESHES,
                        all));
        page.set(
                "credits",
                sql.section(
                        "SELECT SUM(credits_used) AS credits FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_METERING_HISTORY(NAME => :1))"
                                + " WHERE qualified_name = :1",
                        table));
        return page;
    }

    /** What changes only with DDL. */
    JsonNode design() {
        ObjectNode page = Protocol.object();
        page.set("definition", sql.section("SELECT GET_DDL('DYNAMIC_TABLE', ?) AS text", table));
        page.set("plan", sql.section("EXPLAIN DYNAMIC TABLE IDENTIFIER(?)", table));
        page.set("columns", sql.section("DESCRIBE DYNAMIC TABLE IDENTIFIER(?)", table));
        page.set("neighbours", sql.section("""
                SELECT IFF(qualified_name = :1, 'input', 'consumer') AS role,
                       IFF(qualified_name = :1, input.value:name::VARCHAR, qualified_name) AS name,
                       IFF(qualified_name = :1, input.value:kind::VARCHAR, 'DYNAMIC_TABLE') AS kind
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY()), LATERAL FLATTEN(inputs) AS input
                WHERE :1 IN (qualified_name, input.value:name::VARCHAR) ORDER BY 2""", table));
        return page;
    }

    JsonNode alter(String action) {
        // Spelled out, so that the query history names the table.
        return sql.act("ALTER DYNAMIC TABLE IDENTIFIER(" + Quoting.quote(table) + ") " + action);
    }
}
