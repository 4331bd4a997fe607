package dev.firn.loadtests.foodtruck;

import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.peer.DuckDbPeer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The benchmark's SQL, which both Firn and DuckDB accept as it stands. */
final class FoodTruckPipeline {
    /** The five tables, each after those that it reads. */
    static final Map<String, String> TABLES = tables();

    /** Queries for totals on which every engine must agree. */
    static final List<String> CHECKS = List.of(
            "SELECT COUNT(*), SUM(order_count), SUM(trucks), SUM(customers), SUM(paid_sum), SUM(takings), SUM(gain_sum), SUM(coupons) FROM day_totals",
            "SELECT COUNT(*), SUM(order_count), SUM(portions_sold), SUM(takings), SUM(gain_sum) FROM dish_totals");

    static final int DISHES = 100;
    private static final int ORDERS_A_DAY = 2800;

    private FoodTruckPipeline() {}

    static void create(TemporaryFirn firn, String lag) {
        TABLES.forEach(
                (name, query) -> firn.run("CREATE DYNAMIC TABLE " + name + " TARGET_LAG = '" + lag + "' AS " + query));
    }

    /** Milliseconds to bring all five up to date. */
    static double refresh(TemporaryFirn firn) throws SQLException, IOException {
        return firn.refresh("day_totals", "dish_totals");
    }

    static void recompute(DuckDbPeer duckDb) throws SQLException, IOException {
        for (var table : TABLES.entrySet()) {
            duckDb.write(table.getKey(), "0", table.getValue());
        }
    }

    /** Writes a numbered file of orders, and one of their lines. */
    static void generate(DuckDbPeer duckDb, int file, long from, long to) throws SQLException, IOException {
        duckDb.write("orders", String.valueOf(file), orders(from, to));
        duckDb.write("order_lines", String.valueOf(file), lines(from, to));
    }

    static void load(TemporaryFirn firn, int file, String... tables) {
        for (String table : tables) {
            firn.run("COPY INTO " + table + " FROM @files/" + table + "/" + file
                    + ".parquet FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        }
    }

    /** The same SQL with the standard's names for types and for the hour. */
    static String standard(String sql) {
        return sql.replace("NUMBER(38,", "DECIMAL(18,")
                .replace("NUMBER(", "DECIMAL(")
                .replace("TIMESTAMP_NTZ", "TIMESTAMP")
                .replace("HOUR(placed_at)", "EXTRACT(HOUR FROM placed_at)");
    }

    private static Map<String, String> tables() {
        Map<String, String> tables = new LinkedHashMap<>();
        tables.put("clean_orders", """
                SELECT id AS order_id, truck, customer, channel, placed_at, CAST(placed_at AS DATE) AS placed_on,
                       DAYNAME(placed_at) AS weekday_name, HOUR(placed_at) AS placed_hour, subtotal, paid,
                       TRY_CAST(rebate AS DECIMAL(10, 2)) AS order_rebate, COALESCE(coupon <> '', FALSE) AS order_coupon
                FROM orders WHERE id IS NOT NULL AND placed_at IS NOT NULL""");
        tables.put("priced_lines", """
                SELECT l.id AS line_id, l.order_id, l.place, l.dish, d.dish_name, d.course, d.warmth, d.brand, d.cuisine,
                       l.portions, l.each_price, l.amount, d.cost, d.list_price, l.each_price - d.cost AS each_gain,
                       (l.each_price - d.cost) * l.portions AS gain,
                       CASE WHEN l.each_price > 0 THEN ROUND((l.each_price - d.cost) / l.each_price * 100, 2) ELSE 0 END AS margin,
                       TRY_CAST(l.rebate AS DECIMAL(10, 2)) AS line_rebate, COALESCE(l.coupon <> '', FALSE) AS line_coupon
                FROM order_lines l JOIN dishes d ON d.id = l.dish WHERE l.order_id IS NOT NULL""");
        tables.put("sales", """
                SELECT o.*, l.line_id, l.place, l.dish, l.dish_name, l.course, l.warmth, l.brand, l.cuisine, l.portions,
                       l.each_price, l.amount, l.cost, l.list_price, l.each_gain, l.gain, l.margin, l.line_rebate, l.line_coupon
                FROM clean_orders o JOIN priced_lines l ON l.order_id = o.order_id""");
        tables.put("day_totals", """
                SELECT placed_on, weekday_name, COUNT(DISTINCT order_id) AS order_count, COUNT(DISTINCT truck) AS trucks,
                       COUNT(DISTINCT customer) AS customers, SUM(portions) AS portions_sold, SUM(paid) AS paid_sum,
                       ROUND(AVG(paid), 2) AS paid_mean, SUM(amount) AS takings, SUM(gain) AS gain_sum,
                       ROUND(AVG(margin), 2) AS margin_mean, SUM(CASE WHEN order_coupon THEN 1 ELSE 0 END) AS coupons,
                       SUM(order_rebate) AS order_rebates, SUM(line_rebate) AS line_rebates
                FROM sales GROUP BY placed_on, weekday_name""");
        tables.put("dish_totals", """
                SELECT dish, dish_name, course, warmth, brand, cuisine, COUNT(DISTINCT order_id) AS order_count,
                       SUM(portions) AS portions_sold, SUM(amount) AS takings, SUM(gain) AS gain_sum,
                       ROUND(AVG(each_price), 2) AS price_mean, ROUND(AVG(margin), 2) AS margin_mean, AVG(cost) AS cost_mean,
                       AVG(list_price) AS list_mean, SUM(amount) / NULLIF(SUM(portions), 0) AS takings_each,
                       SUM(gain) / NULLIF(SUM(portions), 0) AS gain_each
                FROM sales GROUP BY dish, dish_name, course, warmth, brand, cuisine""");
        return Collections.unmodifiableMap(tables);
    }

    /** Money is NUMBER(38,4) in Firn, as people declare it, and 64 bits in DuckDB's files, which is its faster type. */
    static List<String> baseTables() {
        return List.of("""
                CREATE TABLE orders (id INT, truck INT, stand INT, customer INT, coupon VARCHAR, shift INT, shift_from TIME,
                  shift_to TIME, channel VARCHAR, placed_at TIMESTAMP_NTZ, served VARCHAR, currency VARCHAR,
                  subtotal NUMBER(38, 4), tax VARCHAR, rebate VARCHAR, paid NUMBER(38, 4))""", """
                CREATE TABLE order_lines (id INT, order_id INT, dish INT, coupon VARCHAR, place INT, portions NUMBER(5, 0),
                  each_price NUMBER(38, 4), amount NUMBER(38, 4), rebate VARCHAR)""", """
                CREATE TABLE dishes (id INT, dish_name VARCHAR, course VARCHAR, warmth VARCHAR, brand VARCHAR,
                  cuisine VARCHAR, cost NUMBER(38, 4), list_price NUMBER(38, 4))""");
    }

    /** DuckDB SQL that generates orders with ids in a range. */
    static String orders(long from, long to) {
        return String.format(Locale.ROOT, """
                SELECT i AS id, CAST(hash(i, 1) %% 450 AS BIGINT) AS truck, CAST(hash(i, 2) %% 9000 AS BIGINT) AS stand,
                  CASE WHEN hash(i, 3) %% 4 > 0 THEN CAST(hash(i, 4) %% 200000 AS BIGINT) END AS customer,
                  CASE WHEN i %% 9 = 0 THEN 'C' || i %% 7 END AS coupon, i // 200 AS shift, TIME '08:00' AS shift_from,
                  TIME '22:00' AS shift_to, ['window', 'app', 'phone'][i %% 3 + 1] AS channel,
                  TIMESTAMP '2024-01-01' + to_seconds(i * 86400 // %d) AS placed_at, CAST(NULL AS VARCHAR) AS served, 'EUR' AS currency,
                  CAST(hash(i, 5) %% 9000 / 100 + 3 AS DECIMAL(18, 4)) AS subtotal, CAST(NULL AS VARCHAR) AS tax,
                  CASE WHEN i %% 9 = 0 THEN '1.50' END AS rebate, CAST(hash(i, 5) %% 9000 / 100 + 1.5 AS DECIMAL(18, 4)) AS paid
                FROM range(%d, %d) r(i)""", ORDERS_A_DAY, from, to);
    }

    /** Their lines, 2.7 to an order. */
    static String lines(long from, long to) {
        return String.format(Locale.ROOT, """
                SELECT id, order_id, dish, CASE WHEN id %% 23 = 0 THEN 'L1' END AS coupon, id %% 3 AS place, portions, each_price,
                  CAST(each_price * portions AS DECIMAL(18, 4)) AS amount, CASE WHEN id %% 23 = 0 THEN '0.25' END AS rebate
                FROM (SELECT i AS id, i * 10 // 27 AS order_id, CAST(hash(i, 6) %% %d AS BIGINT) AS dish,
                        CAST(hash(i, 7) %% 4 + 1 AS BIGINT) AS portions, CAST(dish %% 17 + 2.5 + i %% 3 * 0.25 AS DECIMAL(18, 4)) AS each_price
                      FROM range(%d, %d) r(i))""", DISHES, (from * 27 + 9) / 10, (to * 27 + 9) / 10);
    }

    static String dishes() {
        return String.format(Locale.ROOT, """
                SELECT i AS id, 'Dish number ' || i AS dish_name, ['main', 'side', 'sweet', 'drink'][i %% 4 + 1] AS course,
                  ['hot', 'warm', 'cold'][i %% 3 + 1] AS warmth, 'Brand ' || i %% 15 AS brand, 'Cuisine ' || i %% 15 AS cuisine,
                  CAST(i %% 17 * 0.35 + 0.6 AS DECIMAL(18, 4)) AS cost, CAST(i %% 17 + 2.75 AS DECIMAL(18, 4)) AS list_price
                FROM range(%d) r(i)""", DISHES);
    }
}
