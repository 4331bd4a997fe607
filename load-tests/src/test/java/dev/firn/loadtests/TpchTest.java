package dev.firn.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.tpch.Tpch;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The 22 TPC-H queries, as the generator's library spells them, maintained through rounds of inserts, updates and deletes. */
class TpchTest {
    private static final double SCALE = 0.01;

    @Test
    void everyQueryIsIncrementalAndEqualsItsSelect() throws IOException {
        try (TemporaryFirn firn = new TemporaryFirn()) {
            Tpch tpch = new Tpch(firn, SCALE);
            Tpch.ALL.forEach(number -> tpch.createDynamicTable("q" + number, number, "INCREMENTAL"));
            for (int round = 1; round <= 3; round++) {
                changes(round).lines().forEach(firn::run);
                firn.run("ALTER DYNAMIC TABLE " + String.join(", ", Lists.map(Tpch.ALL, number -> "q" + number))
                        + " REFRESH");
                // A SELECT leaves subqueries and join order to DuckDB, so it shares no rewrite or rule with the table.
                Tpch.ALL.forEach(number -> assertThat(firn.run("SELECT * FROM q" + number))
                        .as("q" + number)
                        .containsExactlyInAnyOrderElementsOf(firn.run(Tpch.query(number))));
            }
            assertThat(firn.run("""
                    SELECT refresh_action, COUNT(*) FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 1000))
                    WHERE refresh_trigger = 'MANUAL' GROUP BY 1""")).containsExactly(List.of("INCREMENTAL", "66"));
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
}
