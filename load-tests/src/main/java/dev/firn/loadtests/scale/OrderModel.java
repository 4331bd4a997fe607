package dev.firn.loadtests.scale;

import com.google.common.collect.ImmutableMap;
import dev.firn.loadtests.workload.OrderPipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** What the tables of {@link OrderPipeline} must hold, worked out in Java as its statements are made. */
final class OrderModel {
    /**
     * For each table, a query that sums it up. Each order's quantity is weighted by its id, so that a lost, doubled or
     * outdated row shows.
     */
    static final Map<String, String> SUMMARIES = ImmutableMap.of(
            "orders", "SELECT COUNT(*), SUM(id * quantity) FROM orders",
            "bulk_orders", "SELECT COUNT(*), SUM(id * quantity) FROM bulk_orders",
            "store_sales", "SELECT SUM(orders), SUM(quantity) FROM store_sales",
            "latest_orders", "SELECT COUNT(*), SUM(id * quantity) FROM latest_orders");

    /** The two numbers that a summary gives. */
    record Summary(long count, long sum) {
        static final Summary NONE = new Summary(0, 0);

        Summary plus(long rows, long amount) {
            return new Summary(count + rows, sum + amount);
        }
    }

    private final Random random = new Random(0);
    private final Map<String, Summary> summaries = new HashMap<>();
    private final Map<Integer, Long> latestOfCustomer = new HashMap<>();

    /** By id. It is made at its full size, so that it adds nothing to the growth of the heap. */
    private final short[] quantities;

    private int orders;

    OrderModel(int mostInserts) {
        quantities = new short[Math.multiplyExact(mostInserts, OrderPipeline.ORDERS_PER_INSERT)];
    }

    String nextInsert() {
        String sql = OrderPipeline.insert(orders);
        for (int i = 0; i < OrderPipeline.ORDERS_PER_INSERT; i++) {
            long id = orders++;
            quantities[(int) id] = (short) OrderPipeline.quantity(id);
            Long displaced = latestOfCustomer.put(OrderPipeline.customer(id), id);
            if (displaced != null) {
                add("latest_orders", -1, -displaced * quantities[displaced.intValue()]);
            }
            count(id, 1);
        }
        return sql;
    }

    String nextUpdate() {
        List<Long> ids = OrderPipeline.openOrders(orders, random);
        for (long id : ids) {
            count(id, -1);
            quantities[(int) id]++;
            count(id, 1);
        }
        return OrderPipeline.addOneItem(ids);
    }

    /** The answers to {@link #SUMMARIES} after the statements so far. */
    Map<String, Summary> summaries() {
        return Map.copyOf(summaries);
    }

    /** Adds an order to the summaries, or takes it out. */
    private void count(long id, int sign) {
        long quantity = quantities[(int) id];
        int bulk = quantity >= OrderPipeline.BULK ? sign : 0;
        int latest = Objects.equals(latestOfCustomer.get(OrderPipeline.customer(id)), id) ? sign : 0;
        add("orders", sign, sign * id * quantity);
        add("bulk_orders", bulk, bulk * id * quantity);
        add("store_sales", sign, sign * quantity);
        add("latest_orders", latest, latest * id * quantity);
    }

    private void add(String table, long rows, long amount) {
        summaries.put(table, summaries.getOrDefault(table, Summary.NONE).plus(rows, amount));
    }
}
