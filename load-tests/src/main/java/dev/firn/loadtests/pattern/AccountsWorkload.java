package dev.firn.loadtests.pattern;

import dev.firn.loadtests.bench.BenchmarkReport;
import dev.firn.loadtests.bench.Timing;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** MERGEs and point SELECTs of a table with a scattered primary key, in one database. It knows what each must give. */
final class AccountsWorkload {
    /** Runs a statement, and gives its rows as text. */
    interface SqlClient {
        List<List<@Nullable String>> run(String sql, Object... parameters) throws SQLException;
    }

    private static final Scattering IDS = new Scattering(618_033_989);
    private static final int BALANCES = 9973;
    private static final String MERGE = """
            MERGE INTO accounts a USING deposits d ON a.id = d.id
            WHEN MATCHED THEN UPDATE SET balance = a.balance + d.amount
            WHEN NOT MATCHED THEN INSERT (id, holder, branch, balance) VALUES (d.id, 'New holder', 0, d.amount)""";

    private final SqlClient client;
    private final long rows;
    private final int batch;
    private final Random random = new Random(1);

    /** The sum of each account's deposits, by its row number. */
    private final Map<Long, Long> deposits = new HashMap<>();

    private long wrongAnswers;

    AccountsWorkload(SqlClient client, long rows, int batch) {
        this.client = client;
        this.rows = rows;
        this.batch = batch;
    }

    /**
     * Creates the tables, and fills that of the accounts.
     *
     * @param constraint what the id's column is declared with
     * @param numbers a FROM item with the BIGINT column {@code n}, which counts the rows from 0
     */
    void load(String constraint, String numbers) throws SQLException {
        client.run(
                "CREATE TABLE accounts (id BIGINT " + constraint + ", holder VARCHAR, branch BIGINT, balance BIGINT)");
        client.run("INSERT INTO accounts SELECT " + IDS.sql("n") + ", 'Holder ' || n, n % 500, n % " + BALANCES
                + " FROM " + numbers);
        client.run("CREATE TABLE deposits (id BIGINT, amount BIGINT)");
    }

    /** Stages a batch, of which about a tenth are new accounts, and gives the milliseconds of its MERGE. */
    double merge() throws SQLException, IOException {
        List<String> values = new ArrayList<>();
        long drawn = Math.max(batch, rows + rows / 9);
        for (long number : random.longs(0, drawn).distinct().limit(batch).toArray()) {
            long amount = 1 + number % 100;
            deposits.merge(number, amount, Long::sum);
            values.add("(" + IDS.key(number) + ", " + amount + ")");
        }
        client.run("TRUNCATE TABLE deposits");
        client.run("INSERT INTO deposits VALUES " + String.join(", ", values));
        return Timing.once(() -> client.run(MERGE));
    }

    /** The milliseconds to fetch one account. */
    double select() throws SQLException, IOException {
        long number = random.nextLong(rows);
        List<List<@Nullable String>> found = new ArrayList<>();
        double millis = Timing.once(
                () -> found.addAll(client.run("SELECT holder, balance FROM accounts WHERE id = ?", IDS.key(number))));
        long balance = number % BALANCES + deposits.getOrDefault(number, 0L);
        if (!found.equals(List.of(List.of("Holder " + number, String.valueOf(balance))))) {
            wrongAnswers++;
        }
        return millis;
    }

    void check(String database, BenchmarkReport report) throws SQLException {
        long count = rows + deposits.keySet().stream().filter(n -> n >= rows).count();
        long total =
                LongStream.range(0, rows).map(n -> n % BALANCES).sum() + Lists.sum(deposits.values(), Long::longValue);
        report.expect(database + "'s wrong answers", wrongAnswers, 0L);
        report.expect(
                database + "'s accounts and their total",
                client.run("SELECT COUNT(*), SUM(balance) FROM accounts").get(0),
                List.of(String.valueOf(count), String.valueOf(total)));
    }
}
