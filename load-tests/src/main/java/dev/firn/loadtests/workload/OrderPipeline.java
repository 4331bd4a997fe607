package dev.firn.loadtests.workload;

import dev.firn.planner.plan.Lists;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A table of orders with 20 columns, under a filter, an aggregate and a latest-row table at a 1-second lag, all on the
 * default settings. An order's values follow from its id, so a model need not store them.
 */
public final class OrderPipeline implements Pipeline {
    public static final int ORDERS_PER_INSERT = 4;
    public static final int CUSTOMERS = 5000;

    /** The filter keeps the orders of at least this quantity. */
    public static final int BULK = 8;

    /** Updates choose among so many of the latest orders. */
    private static final int OPEN_ORDERS = 2000;

    private static final List<String> CITIES = List.of("Oslo", "Bergen", "Trondheim", "Uppsala", "Aarhus", "Tampere");
    private static final List<String> CHANNELS = List.of("web", "app", "phone", "store");
    private static final LocalDateTime OPENING = LocalDateTime.parse("2030-01-01T00:00:00");

    @Override
    public List<String> setUp() {
        return List.of(
                """
                CREATE TABLE orders (
                  id INT, customer INT, quantity INT, store INT, product INT, price NUMBER(10, 2), discount NUMBER(4, 2),
                  weight FLOAT, status VARCHAR, channel VARCHAR, city VARCHAR, postcode VARCHAR, street VARCHAR,
                  email VARCHAR, tracking VARCHAR, gift BOOLEAN, priority INT, due DATE, placed_at TIMESTAMP_NTZ,
                  note VARCHAR)""",
                "CREATE DYNAMIC TABLE bulk_orders TARGET_LAG = '1 second' AS SELECT * FROM orders WHERE quantity >= "
                        + BULK,
                """
                CREATE DYNAMIC TABLE store_sales TARGET_LAG = '1 second' AS
                  SELECT store, COUNT(*) AS orders, SUM(quantity) AS quantity, SUM(quantity * price) AS revenue
                  FROM orders GROUP BY store""",
                """
                CREATE DYNAMIC TABLE latest_orders TARGET_LAG = '1 second' AS
                  SELECT * FROM orders QUALIFY ROW_NUMBER() OVER (PARTITION BY customer ORDER BY placed_at DESC) = 1""");
    }

    @Override
    public List<String> round(long number, Random random) {
        long orders = number * ORDERS_PER_INSERT;
        return List.of(insert(orders - ORDERS_PER_INSERT), addOneItem(openOrders(orders, random)));
    }

    /** Inserts the next few orders, from this id on. */
    public static String insert(long firstId) {
        return "INSERT INTO orders VALUES "
                + String.join(", ", Lists.generate(ORDERS_PER_INSERT, i -> "(" + values(firstId + i) + ")"));
    }

    /** Raises the quantity of the orders by one. */
    public static String addOneItem(List<Long> ids) {
        return "UPDATE orders SET quantity = quantity + 1, status = 'amended' WHERE id IN ("
                + Lists.join(", ", ids, String::valueOf) + ")";
    }

    /** Two of the latest orders, given how many there are. */
    public static List<Long> openOrders(long orders, Random random) {
        return random.longs(Math.max(0, orders - OPEN_ORDERS), orders)
                .distinct()
                .limit(2)
                .boxed()
                .toList();
    }

    public static int customer(long id) {
        return new SplittableRandom(~id).nextInt(CUSTOMERS);
    }

    /** The quantity with which an order is inserted. */
    public static int quantity(long id) {
        return 1 + new SplittableRandom(id << 32).nextInt(9);
    }

    private static String values(long id) {
        SplittableRandom random = new SplittableRandom(id);
        LocalDateTime placed = OPENING.plusSeconds(id);
        return String.format(
                Locale.ROOT,
                "%d, %d, %d, %d, %d, %.2f, %.2f, %.3f, 'placed', '%s', '%s', '%05d', 'Harbour Street %d',"
                        + " 'customer%d@example.com', '%016x', %b, %d, '%tF', '%tF %<tT', 'Leave at door %x, code %d'",
                id,
                customer(id),
                quantity(id),
                random.nextInt(200),
                random.nextInt(100_000),
                random.nextDouble(1000),
                random.nextInt(6) * 0.05,
                random.nextDouble(30),
                CHANNELS.get(random.nextInt(CHANNELS.size())),
                CITIES.get(random.nextInt(CITIES.size())),
                random.nextInt(100_000),
                random.nextInt(300),
                customer(id),
                random.nextLong(),
                random.nextInt(10) == 0,
                random.nextInt(3),
                placed.plusDays(random.nextInt(10)),
                placed,
                random.nextInt(4096),
                random.nextInt(1_000_000));
    }
}
