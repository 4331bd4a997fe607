package dev.firn.loadtests.foodtruck;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.firn.runtime.testkit.FirnTestKit;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What 500 new orders cost the benchmark's five tables, in counts. */
class FoodTruckCostTest {
    private static final int ORDERS = 60_000;
    private static final int BATCH = 500;

    /** The first of them decode the files that the later ones find in the cache. */
    private static final int FIRST_ROUNDS = 8;

    private static final int ROUNDS = 12;
    private static final long MOST_BYTES_A_ROUND = 48 << 20;

    @Test
    void newOrdersNeedNoDuckDbAndAllocateABoundedAmount() {
        try (FirnTestKit kit = FirnTestKit.start()) {
            FoodTruckPipeline.baseTables().forEach(kit::run);
            kit.run("""
                    INSERT INTO dishes SELECT i, 'Dish ' || i, 'main', 'hot', 'Brand ' || i % 15, 'Cuisine', i % 17 * 0.35, i + 2.75
                    FROM (SELECT SEQ4() AS i FROM TABLE(GENERATOR(ROWCOUNT => 100)))""");
            order(kit, 0, ORDERS);
            FoodTruckPipeline.TABLES.forEach(
                    (name, query) -> kit.run("CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM AS " + query));

            // Other threads of the JVM can only add to a round, so the least is the bound.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < FIRST_ROUNDS + ROUNDS; round++) {
                order(kit, ORDERS + round * BATCH, BATCH);
                kit.advance(Duration.ofMillis(1));
                Map<Long, Long> before = allocated();
                kit.run("ALTER DYNAMIC TABLE day_totals, dish_totals REFRESH");
                least = Math.min(least, allocatedSince(before));
            }

            for (String table : FoodTruckPipeline.TABLES.keySet()) {
                assertThat(kit.query("""
                                SELECT refresh_action, executor, duckdb_statements, duckdb_reason
                                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '%s'))
                                ORDER BY data_timestamp DESC LIMIT %d""".formatted(table, ROUNDS)))
                        .as(table)
                        .hasSize(ROUNDS)
                        .allSatisfy(row -> assertThat(row).containsExactly("INCREMENTAL", "INLINE", "0", null));
                assertThat(kit.query("ALTER DYNAMIC TABLE " + table + " VERIFY").get(0))
                        .startsWith("0", "0");
            }
            assertThat(least).isBetween(1L << 20, MOST_BYTES_A_ROUND);
        }
    }

    private static void order(FirnTestKit kit, long first, int count) {
        String numbers = "(SELECT SEQ4() + %d AS i FROM TABLE(GENERATOR(ROWCOUNT => %d)))";
        for (String insert :
                List.of("""
                INSERT INTO orders (id, truck, customer, coupon, channel, placed_at, subtotal, rebate, paid)
                SELECT i, i % 450, i * 7 % 20000, IFF(i % 9 = 0, 'C', NULL), 'app', DATEADD(SECOND, i * 30, '2024-01-01'::TIMESTAMP_NTZ),
                  i % 90 + 3, IFF(i % 9 = 0, '1.50', NULL), i % 90 + 1.5 FROM
                """ + numbers.formatted(first, count), """
                INSERT INTO order_lines (id, order_id, dish, place, portions, each_price, amount)
                SELECT i, FLOOR(i / 3), i * 13 % 100, i % 3, 2, i % 17 + 2.5, i % 17 * 2 + 5 FROM
                """ + numbers.formatted(3 * first, 3 * count))) {
            kit.run(insert);
        }
    }

    /** Bytes so far, by thread. */
    private static Map<Long, Long> allocated() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        Map<Long, Long> bytes = new HashMap<>();
        for (long thread : threads.getAllThreadIds()) {
            bytes.put(thread, threads.getThreadAllocatedBytes(thread));
        }
        return bytes;
    }

    private static long allocatedSince(Map<Long, Long> before) {
        return allocated().entrySet().stream()
                .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
                .sum();
    }
}
