package dev.firn.runtime.statement.access;

import static dev.firn.runtime.statement.access.Accounts.assertFails;
import static dev.firn.runtime.statement.access.Accounts.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Random queries over a table with random materialized views must give what they give over a twin without any, as the
 * rows change. Set {@code firn.seed} and {@code firn.rounds} to search further.
 */
@ExtendWith(SharedFirn.class)
class RewriteTest {
    private static final long SEED = Long.getLong("firn.seed", 1);
    private static final int ROUNDS = Integer.getInteger("firn.rounds", 8);
    private static final List<String> KEYS = List.of("a", "b", "s", "UPPER(s)", "a + b", "at::DATE");
    private static final List<String> AGGREGATES = List.of(
            "SUM(x)",
            "COUNT(*)",
            "COUNT(x)",
            "MIN(s)",
            "MAX(x)",
            "AVG(x)",
            "COUNT_IF(b > 1)",
            "SUM(a * x)",
            "BITOR_AGG(a)");

    private final Random random = new Random(SEED);

    /** The values are aggregates if it is grouped. */
    private record Shape(boolean grouped, List<String> keys, List<String> values, List<String> filters) {
        String sql(String table) {
            List<String> items = Lists.concat(keys, values);
            return "SELECT "
                    + IntStream.range(0, items.size())
                            .mapToObj(i -> items.get(i) + " AS c" + i)
                            .collect(Collectors.joining(", "))
                    + " FROM " + table
                    + (filters.isEmpty() ? "" : " WHERE " + String.join(" AND ", filters))
                    + (grouped && !keys.isEmpty() ? " GROUP BY " + String.join(", ", keys) : "");
        }
    }

    @Test
    void aRewriteChangesNoResultAndGetsRoundNoPrivilege(Firn firn) {
        try (Connection owner = SharedFirn.isolated(firn);
                Connection reader = SharedFirn.beside(firn, owner);
                Connection outsider = SharedFirn.beside(firn, owner)) {
            String schema = owner.currentSchema().orElseThrow();
            String database = schema.substring(0, schema.indexOf('.'));
            owner.executeScript("""
                    CREATE TABLE facts (a INT, b INT, s TEXT, x NUMBER(6,2), at TIMESTAMP_LTZ);
                    CREATE TABLE twin LIKE facts;
                    CREATE ROLE of_table;
                    CREATE ROLE of_views;
                    GRANT ROLE of_table, of_views TO ROLE SYSADMIN;
                    GRANT USAGE ON DATABASE %s TO ROLE PUBLIC;
                    GRANT USAGE ON SCHEMA public TO ROLE PUBLIC;
                    GRANT USAGE ON WAREHOUSE compute_wh TO ROLE of_table;
                    GRANT USAGE ON WAREHOUSE compute_wh TO ROLE of_views;
                    GRANT SELECT ON ALL TABLES IN SCHEMA public TO ROLE of_table;
                    GRANT SELECT ON FUTURE MATERIALIZED VIEWS IN SCHEMA public TO ROLE of_views""".formatted(database));
            reader.execute("USE ROLE of_table");
            outsider.execute("USE ROLE of_views");
            int rewritten = 0;
            for (int round = 0; round < ROUNDS; round++) {
                Shape view = view();
                owner.execute("CREATE OR REPLACE MATERIALIZED VIEW stored_" + round % 2 + " AS " + view.sql("facts"));
                for (int i = 0; i < 12; i++) {
                    if (i % 6 == 1) {
                        change(owner);
                    }
                    String zone = "ALTER SESSION SET TIMEZONE = '" + (i == 11 ? "Asia/Tokyo" : "UTC") + "'";
                    reader.execute(zone);
                    String query = around(near(view).sql("%1$s"));
                    String story = "seed " + SEED + ": " + query + " beside " + view.sql("facts");
                    assertThat(rows(reader, query.formatted("facts")))
                            .as(story)
                            .containsExactlyInAnyOrderElementsOf(rows(reader, query.formatted("twin")));
                    assertFails(outsider, query.formatted("facts"), "FACTS' does not exist or not authorized");
                    rewritten += rows(owner, "EXPLAIN " + query.formatted("facts"))
                                    .toString()
                                    .contains("STORED_")
                            ? 1
                            : 0;
                }
                assertThat(rows(outsider, "SELECT * FROM stored_" + round % 2))
                        .containsExactlyInAnyOrderElementsOf(rows(owner, view.sql("twin")));
                assertFails(reader, "SELECT * FROM stored_" + round % 2, "does not exist or not authorized");
            }
            assertThat(rewritten).as("queries that a view answered").isBetween(ROUNDS * 3, ROUNDS * 11);
            owner.executeScript("DROP ROLE of_table; DROP ROLE of_views; DROP DATABASE " + database);
        }
    }

    private void change(Connection owner) {
        String rows = Stream.generate(() -> "(" + orNull(digit()) + ", " + orNull(digit()) + ", "
                        + orNull(pick(List.of("'p'", "'P'", "'q'"))) + ", " + orNull(digit() + ".25") + ", '2026-05-0"
                        + (1 + random.nextInt(2)) + " " + pick(List.of("03", "22")) + ":00 +00:00')")
                .limit(15)
                .collect(Collectors.joining(", "));
        String other = pick(List.of("DELETE FROM %s WHERE ", "UPDATE %s SET x = x + 1, b = a WHERE ")) + condition();
        for (String table : List.of("facts", "twin")) {
            owner.execute(other.formatted(table));
            owner.execute("INSERT INTO " + table + " VALUES " + rows);
        }
    }

    private Shape view() {
        boolean grouped = random.nextInt(3) > 0;
        List<String> filters = Stream.generate(this::condition)
                .limit(grouped ? random.nextInt(2) : 1 + random.nextInt(2))
                .toList();
        return new Shape(
                grouped,
                some(KEYS, random.nextInt(8) == 0 ? 0 : 0.7),
                grouped ? Lists.union(List.of("COUNT(*)"), some(AGGREGATES, 0.8)) : List.of("x"),
                filters);
    }

    /** Mostly what the view can answer, and often just beyond it. */
    private Shape near(Shape view) {
        boolean grouped = view.grouped() || random.nextBoolean();
        List<String> filters = new ArrayList<>(Lists.map(
                view.filters(), filter -> random.nextInt(3) > 0 ? filter : filter.replaceAll("\\d", digit())));
        if (random.nextBoolean()) {
            filters.add(condition());
        }
        List<String> values = grouped ? Lists.plus(some(AGGREGATES, 0.1), pick(AGGREGATES)) : List.of("x * 2");
        return new Shape(
                grouped,
                some(random.nextInt(6) == 0 ? KEYS : view.keys(), pick(List.of(0.0, 0.5, 1.0))),
                values,
                filters);
    }

    private String around(String query) {
        return pick(List.of(
                        "@",
                        "@",
                        "SELECT c0 FROM (@) WHERE c0 IS NOT NULL",
                        "SELECT l.*, r.a FROM (@) l LEFT JOIN twin r ON r.a::TEXT = l.c0::TEXT AND r.b = 1",
                        "SELECT (SELECT COUNT(*) FROM (@))",
                        "(@) UNION ALL (@)"))
                .replace("@", query);
    }

    private String condition() {
        String column = pick(List.of("a", "a", "b", "x"));
        return switch (random.nextInt(7)) {
            case 0 -> column + " IN (" + digit() + ", " + digit() + ", " + orNull(digit()) + ")";
            case 1 -> "(" + column + " = " + digit() + " OR b > " + digit() + ")";
            case 2 -> column + " BETWEEN " + digit() + " AND 3";
            case 3 -> pick(List.of("s = 'p'", "s >= 'p'", "a IS NOT NULL", "b IS NULL"));
            default -> column + pick(List.of(" < ", " <= ", " > ", " >= ", " <> ", " = ")) + digit();
        };
    }

    private String digit() {
        return Integer.toString(random.nextInt(4));
    }

    private String orNull(String value) {
        return random.nextInt(7) == 0 ? "NULL" : value;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<String> some(List<String> choices, double share) {
        return Lists.filter(choices, choice -> random.nextDouble() < share);
    }
}
