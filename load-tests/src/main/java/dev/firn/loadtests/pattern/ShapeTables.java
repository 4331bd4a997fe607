package dev.firn.loadtests.pattern;

import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The tables of all shapes at one size, in a schema of their own. Each is loaded when a shape first reads it.
 *
 * <p>Events are stored in the order of their ids and times, and every other key is scattered. They form 100 groups and
 * fall due on 100 days, so those grow with the table. An event has one receipt. An item, a quote and a band each have about
 * ten events.
 */
final class ShapeTables {
    private static final int GROUPS = 100;
    private static final int FAN_OUT = 10;

    /** With fewer, a group would have no quote. */
    static final long FEWEST_ROWS = GROUPS * FAN_OUT;

    private static final int MOST_MISSES = 1000;
    private static final long SECONDS_A_DAY = Duration.ofDays(1).toSeconds();
    private static final Scattering AMOUNTS = new Scattering(618_033_989);
    private static final Scattering TOKENS = new Scattering(414_213_562);

    private final TemporaryFirn firn;
    private final long rows;
    private final long items;
    private final Map<String, String> unloaded = new LinkedHashMap<>();
    private final Random random = new Random(1);
    private long lastId;

    ShapeTables(TemporaryFirn firn, long rows) {
        this.firn = firn;
        this.rows = rows;
        items = rows / FAN_OUT;
        lastId = rows - 1;
        firn.run("CREATE SCHEMA " + schema());
        long width = Scattering.BOUND / items + 1;
        declare("events", event(), rows);
        declare("receipts", TOKENS.sql("n") + " AS token, n % 97 AS fee", rows);
        declare("items", "n AS id, n % 997 AS price", items);
        declare(
                "quotes",
                "n AS id, n % " + GROUPS + " AS grp, " + time("FLOOR(n / " + GROUPS + ") * " + GROUPS * FAN_OUT)
                        + " AS quoted_at, n % 997 AS price",
                items);
        declare("bands", "n AS id, n * " + width + " AS low, (n + 1) * " + width + " AS high, n % 997 AS price", items);
    }

    private void declare(String table, String columns, long count) {
        unloaded.put(
                table,
                "SELECT " + columns + " FROM (SELECT SEQ8()::INT AS n FROM TABLE(GENERATOR(ROWCOUNT => " + count
                        + ")))");
    }

    /** The columns of the event with the id {@code n}. */
    private String event() {
        return String.join(
                ", ",
                "n AS id",
                "n % " + GROUPS + " AS grp",
                "n % " + items + " * 7919 % " + items + " AS item",
                "FLOOR(n / " + items + ") AS revision",
                TOKENS.sql("n") + " AS token",
                AMOUNTS.sql("n") + " AS amount",
                "(n % 9973)::FLOAT / 7 AS reading",
                time("n") + " AS seen_at",
                time(TOKENS.sql("n") + " % " + GROUPS * SECONDS_A_DAY) + " AS due_at");
    }

    private static String time(String seconds) {
        return "DATEADD(SECOND, " + seconds + ", '2024-01-01'::TIMESTAMP_NTZ)";
    }

    long rows() {
        return rows;
    }

    private String schema() {
        return "rows_" + rows;
    }

    /** The whole name of the shape's dynamic table. */
    String result(RefreshShape shape) {
        return schema() + "." + shape.table();
    }

    /** Loads what the shape reads, and gives the milliseconds of its own first load. */
    double create(RefreshShape shape) throws SQLException, IOException {
        firn.run("USE SCHEMA " + schema());
        for (String table : Lists.filter(unloaded.keySet(), shape.query()::contains)) {
            System.err.printf(Locale.ROOT, "Loading %s.%s...%n", schema(), table);
            firn.run("CREATE TABLE " + table + " AS " + unloaded.remove(table));
            if (!table.equals("receipts")) {
                // The changes find their rows by this index. Their scans would otherwise pass for the refreshes'
                // adapting.
                firn.run("ALTER TABLE " + table + " ADD SEARCH OPTIMIZATION ON EQUALITY(id)");
            }
        }
        return Timing.once(() ->
                firn.run("CREATE DYNAMIC TABLE " + shape.table() + " TARGET_LAG = DOWNSTREAM AS " + shape.query()));
    }

    /** Changes one row, and gives the milliseconds of the refresh that follows. */
    double round(RefreshShape shape) throws SQLException, IOException {
        firn.run("USE SCHEMA " + schema());
        // An earlier round may have deleted the row that is drawn.
        for (int misses = 0; misses < MOST_MISSES; misses++) {
            if ("1".equals(firn.run(change(shape)).get(0).get(0))) {
                return firn.refresh(shape.table());
            }
        }
        throw new IllegalStateException("No row is left to change. Give more --rows.");
    }

    private String change(RefreshShape shape) {
        return switch (shape.change()) {
            case UPDATE_EVENT -> "UPDATE events SET reading = reading + 0.1 WHERE id = " + random.nextLong(rows);
            case DELETE_EVENT -> "DELETE FROM events WHERE id = " + random.nextLong(rows);
            case APPEND_EVENT -> "INSERT INTO events SELECT " + event() + " FROM (SELECT " + nextId() + "::INT AS n)";
            case DELETE_LEADER -> "DELETE FROM events WHERE id = " + AMOUNTS.number(anyAmount(shape));
            case DEMOTE_LATEST ->
                "UPDATE events SET revision = -1 WHERE revision >= 0 AND id = " + (rows - 1 - random.nextLong(items));
            case UPDATE_ITEM -> raisePrice("items");
            case UPDATE_QUOTE -> raisePrice("quotes");
            case UPDATE_BAND -> raisePrice("bands");
        };
    }

    /** It skips some, so that the group is a random one. */
    private long nextId() {
        lastId += 1 + random.nextInt(GROUPS);
        return lastId;
    }

    private long anyAmount(RefreshShape shape) {
        List<List<@Nullable String>> amounts = firn.run("SELECT amount FROM " + shape.table() + " ORDER BY 1");
        return Long.parseLong(amounts.get(random.nextInt(amounts.size())).get(0));
    }

    private String raisePrice(String table) {
        return "UPDATE " + table + " SET price = price + 1 WHERE id = " + random.nextLong(items);
    }
}
