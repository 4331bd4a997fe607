package dev.firn.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The 22 TPC-H queries, as the generator's library spells them, maintained through rounds of inserts, updates and deletes. */
class TpchTest {
    private static final double SCALE = 0.01;

    @TempDir
    Path folder;

    @Test
    void everyQueryIsIncrementalAndEqualsItsSelect() throws IOException {
        try (Firn firn = Firn.open(folder.resolve("data"));
                Connection sql = firn.connect()) {
            sql.execute("CREATE STAGE generated URL = '"
                    + Files.createDirectory(folder.resolve("files")).toUri() + "'");
            for (TpchTable<?> table : TpchTable.getTables()) {
                load(sql, table);
            }
            Map<String, String> queries = new LinkedHashMap<>();
            for (int number = 1; number <= 22; number++) {
                List<SqlText> statements = StatementSplitter.split(Resources.toString(
                        Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), StandardCharsets.UTF_8));
                statements.subList(0, statements.size() - 1).forEach(view -> sql.execute(view.sql()));
                String query = statements.get(statements.size() - 1).sql();
                String columns = IntStream.range(0, sql.execute(query).columns().size())
                        .mapToObj(i -> "c" + i)
                        .collect(Collectors.joining(", "));
                sql.execute("CREATE DYNAMIC TABLE q" + number + " (" + columns
                        + ") TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS\n" + query);
                queries.put("q" + number, query);
            }
            for (int round = 1; round <= 3; round++) {
                sql.executeScript(changes(round));
                sql.execute("ALTER DYNAMIC TABLE " + String.join(", ", queries.keySet()) + " REFRESH");
                // A SELECT leaves subqueries and join order to DuckDB, so it shares no rewrite or rule with the table.
                queries.forEach((name, query) -> assertThat(
                                sql.execute("SELECT * FROM " + name).text())
                        .as(name)
                        .containsExactlyInAnyOrderElementsOf(sql.execute(query).text()));
            }
            assertThat(sql.execute("""
                    SELECT refresh_action, COUNT(*) FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 1000))
                    WHERE refresh_trigger = 'MANUAL' GROUP BY 1""").text()).containsExactly(List.of("INCREMENTAL", "66"));
        }
    }

    private static String changes(int round) {
        return """
                INSERT INTO orders SELECT o_orderkey + # * 1000000, * EXCLUDE (o_orderkey) FROM orders WHERE o_orderkey % 19 = #;
                INSERT INTO lineitem SELECT l_orderkey + # * 1000000, * EXCLUDE (l_orderkey) FROM lineitem WHERE l_orderkey % 19 = #;
                DELETE FROM lineitem WHERE l_orderkey % 23 = # OR l_partkey % 97 = #;
                DELETE FROM orders WHERE o_orderkey % 23 = # OR o_custkey % 50 = #;
                UPDATE lineitem SET l_quantity = l_quantity + 20, l_discount = 0.06, l_receiptdate = l_receiptdate + 9 WHERE l_orderkey % 31 = #;
                UPDATE orders SET o_orderdate = o_orderdate - 200, o_orderstatus = 'F' WHERE o_orderkey % 29 = #;
                UPDATE customer SET c_acctbal = c_acctbal + 3000, c_mktsegment = 'BUILDING' WHERE c_custkey % 17 = #;
                UPDATE supplier SET s_nationkey = DECODE(#, 1, 7, 2, 20, 3), s_comment = IFF(# = 2, 'Customer Complaints', '') WHERE s_suppkey % 20 = #;
                UPDATE part SET p_brand = 'Brand#23', p_container = 'MED BOX', p_size = 15 WHERE p_partkey % 41 = #;
                UPDATE partsupp SET ps_supplycost = ps_supplycost - 1, ps_availqty = ps_availqty * 2 WHERE ps_partkey % 13 = #;
                DELETE FROM partsupp WHERE ps_partkey % 101 = #;
                UPDATE nation SET n_regionkey = 3 WHERE n_nationkey = # + 10;
                """.replaceAll("#(?!23)", String.valueOf(round));
    }

    private <E extends TpchEntity> void load(Connection sql, TpchTable<E> table) throws IOException {
        List<String> lines = new ArrayList<>();
        table.createGenerator(SCALE, 1, 1).forEach(row -> lines.add(row.toLine().replaceFirst("\\|$", "")));
        Files.write(folder.resolve("files").resolve(table.getTableName() + ".tbl"), lines);
        sql.execute("CREATE TABLE " + table.getTableName() + " ("
                + String.join(", ", Lists.map(table.getColumns(), TpchTest::declaration)) + ")");
        sql.execute("COPY INTO " + table.getTableName() + " FROM @generated/" + table.getTableName()
                + ".tbl FILE_FORMAT = (FIELD_DELIMITER = '|')");
    }

    private static String declaration(TpchColumn<?> column) {
        return column.getColumnName()
                + switch (column.getType().getBase()) {
                    case IDENTIFIER, INTEGER -> " INT";
                    case DOUBLE -> " NUMBER(12, 2)";
                    case DATE -> " DATE";
                    case VARCHAR -> " VARCHAR";
                };
    }
}
