package dev.firn.runtime.statement;

import com.google.common.base.CaseFormat;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Statement;

/** QUERY_TYPE, as Snowflake spells it. */
final class QueryTypes {

    private QueryTypes() {}

    static String of(Statement statement) {
        if (statement instanceof Create create) {
            return "CREATE_" + create.kind()
                    + (create.body() instanceof Create.Table table && table.query() != null ? "_AS_SELECT" : "");
        }
        if (statement instanceof Alter alter) {
            return "ALTER_" + alter.kind();
        }
        if (statement instanceof Access.Listing) {
            return "SHOW";
        }
        if (statement instanceof Access.Membership membership) {
            return membership.granted() ? "GRANT" : "REVOKE";
        }
        if (statement instanceof Statement.Transaction word) {
            return word == Statement.Transaction.BEGIN ? "BEGIN_TRANSACTION" : word.name();
        }
        String name = CaseFormat.UPPER_CAMEL.to(
                CaseFormat.UPPER_UNDERSCORE, statement.getClass().getSimpleName());
        return switch (name) {
            case "COPY_INTO_TABLE" -> "COPY";
            case "COPY_INTO_LOCATION" -> "UNLOAD";
            case "TRUNCATE" -> "TRUNCATE_TABLE";
            case "REFRESH" -> "ALTER_DYNAMIC_TABLE_REFRESH";
            case "USE_ROLE", "USE_SECONDARY_ROLES" -> "USE";
            case "GRANT_PRIVILEGES" -> "GRANT";
            case "REVOKE_PRIVILEGES" -> "REVOKE";
            case "SET_VARIABLES" -> "SET";
            case "UNSET_VARIABLES" -> "UNSET";
            case "EXPLAIN_DYNAMIC_TABLE" -> "EXPLAIN";
            default -> name;
        };
    }
}
