package dev.firn.runtime.frontend.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.util.Set;
import java.util.TreeSet;

/** The data of the top bar and of the page of warehouses. */
final class Overviews {
    private Overviews() {}

    static JsonNode user(UserSql sql, Set<String> roles) {
        ObjectNode user = (ObjectNode) sql.rows("SELECT CURRENT_USER() AS name, CURRENT_ROLE() AS role")
                .get(0);
        new TreeSet<>(roles).forEach(user.putArray("roles")::add);
        return user;
    }

    static JsonNode warehouses(UserSql sql) {
        JsonNode time = sql.rows("SELECT CURRENT_TIMESTAMP() AS now").get(0);
        ObjectNode page = Protocol.object().put("now", time.path("now").asLong());
        page.set("warehouses", sql.section("SHOW WAREHOUSES"));
        page.set("hours", sql.section("""
                SELECT warehouse_name, start_time, credits_used, credits_attributed_compute_queries AS credits_busy
                FROM TABLE(INFORMATION_SCHEMA.WAREHOUSE_METERING_HISTORY())"""));
        page.set("tables", sql.section("""
                SELECT qualified_name, warehouse_name, SUM(refreshes) AS refreshes, SUM(busy_sec) AS busy_sec,
                       SUM(credits_used) AS credits
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_METERING_HISTORY())
                GROUP BY 1, 2 ORDER BY credits DESC, 1 LIMIT 20"""));
        return page;
    }
}
