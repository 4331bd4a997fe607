package dev.firn.runtime.statement.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowLimitTest {
    private static Result call(Connection sql, String function) {
        return sql.execute("SELECT * FROM TABLE(INFORMATION_SCHEMA." + function + ")");
    }

    private static void assertCutAt(Connection sql, String function, int rows) {
        Result whole = call(sql, function + "RESULT_LIMIT => " + rows + ")");
        assertThat(whole.rows()).hasSize(rows);
        assertThat(whole.notices()).isEmpty();
        Result cut = call(sql, function + "RESULT_LIMIT => " + (rows - 1) + ")");
        assertThat(cut.rows()).hasSize(rows - 1);
        assertThat(cut.notices()).singleElement().asString().contains("was cut to " + (rows - 1));
    }

    @Test
    void listsEveryDynamicTableAndTellsOfACutHistory(@TempDir Path data) {
        try (Firn firn = Firn.open(data);
                Connection sql = firn.connect()) {
            sql.execute("CREATE TABLE t (n INT)");
            for (int i = 0; i < 101; i++) {
                sql.execute("CREATE DYNAMIC TABLE d" + i
                        + " TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT n FROM t");
            }
            assertThat(call(sql, "DYNAMIC_TABLES()").rows()).hasSize(101);
            assertCutAt(sql, "DYNAMIC_TABLES(", 101);

            Result queries = call(sql, "QUERY_HISTORY()");
            assertThat(queries.rows()).hasSize(100);
            assertThat(queries.notices()).singleElement().asString().contains("QUERY_HISTORY was cut to 100 rows");

            sql.executeScript("""
                    ALTER DYNAMIC TABLE d1 REFRESH; ALTER DYNAMIC TABLE d2 REFRESH;
                    CREATE TASK chore AS SELECT 1; EXECUTE TASK chore AWAIT; EXECUTE TASK chore AWAIT;""");
            assertCutAt(sql, "DYNAMIC_TABLE_REFRESH_HISTORY(", 2);
            assertCutAt(sql, "TASK_HISTORY(", 2);
        }
    }
}
