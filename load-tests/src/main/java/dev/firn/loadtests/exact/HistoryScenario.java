package dev.firn.loadtests.exact;

import com.google.common.collect.ImmutableMap;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Days in the life of three tables, a stream and some dynamic tables, with look-ups of their past along the way. */
record HistoryScenario(long seed, Tuning tuning, List<HistoryStep> steps) {
    /** Their queries, in SQL that SQLite reads too. None has ties, and none reads the table that clones replace. */
    static final Map<String, String> DYNAMIC_TABLES = ImmutableMap.of(
            "filtered", "SELECT k, v, s FROM a WHERE v > 1",
            "summed", "SELECT k, SUM(v) AS v, MAX(s) AS s FROM a GROUP BY k",
            "latest", """
                    SELECT k, v, s FROM (
                      SELECT k, v, s, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC NULLS LAST, s NULLS LAST) AS n FROM b)
                    WHERE n = 1""",
            "recomputed", "SELECT k, v, s FROM b WHERE k <> 1",
            "joined", "SELECT f.k, l.v, f.s FROM filtered f JOIN latest l ON l.k = f.k");

    /** A transaction of so many statements merges its edits as it goes. */
    static final int LONG_TRANSACTION = 64;

    /** The last two columns sometimes need 128 bits, and nanoseconds. */
    private static final String ROW = "({key}, {value}, {text}, «NULL|7|8|'123456789012345678901234567890'»,"
            + " «NULL|'2031-01-02 03:04:05.000000000'|'2031-01-02 03:04:05.000006000'|'1960-01-02 03:04:05.000006007'»)";

    private static final String COLUMNS = "(k, v, s, x, t)";
    private static final String WHERE = " WHERE «k = {n}|k = {n}|v {cmp} {n}|k IS NULL|s = 'a' AND v > {n}|s <> 'a'»";
    private static final int STEPS_PER_ROUND = 10;

    static HistoryScenario of(long seed, int rounds) {
        Dice dice = new Dice(seed);
        // With so few rows to a batch and versions to a manifest, small tables meet every stored form.
        Tuning tuning = new Tuning(
                dice.pick(List.of(4, 16, Tuning.DEFAULT.rowGroupRows())),
                1 + dice.below(2),
                dice.oneIn(2) ? -1 : Tuning.DEFAULT.smallTableRows(),
                Width.NARROW,
                dice.pick(List.of(1, 4, 4, 16, Tuning.DEFAULT.inlineRows())),
                1 + dice.below(8));
        return new HistoryScenario(seed, tuning, Lists.generate(rounds * STEPS_PER_ROUND, i -> step(dice)));
    }

    HistoryScenario with(List<HistoryStep> others) {
        return new HistoryScenario(seed, tuning, others);
    }

    private static HistoryStep step(Dice dice) {
        String table = table(dice);
        return switch (dice.below(40)) {
            case 0, 1, 2, 3 ->
                new HistoryStep.Together(
                        Lists.generate(2 + dice.below(4), i -> dml(dice, table(dice))), !dice.oneIn(5));
            case 4, 5, 6, 7, 8 ->
                new HistoryStep.Pause(
                        Duration.ofSeconds(dice.pick(List.of(61, 61, 3700, 30_000, 60_000))), dice.oneIn(2));
            case 9, 10, 11 -> HistoryStep.Plain.REFRESH;
            case 12 -> dice.oneIn(2) ? HistoryStep.Plain.RESTART : new HistoryStep.RenewColumn(table);
            case 13 -> HistoryStep.Plain.CONSUME_STREAM;
            case 14 ->
                new HistoryStep.Harmless(
                        dice.oneIn(4)
                                ? List.of("DROP TABLE " + table, "UNDROP TABLE " + table)
                                : List.of(
                                        dice.expand("ALTER TABLE " + table + " CLUSTER BY («k|v|s, v»)"),
                                        "ALTER TABLE " + table + " RECLUSTER"));
            case 15 -> new HistoryStep.Clone(table, dice.oneIn(3) ? OptionalInt.empty() : OptionalInt.of(choice(dice)));
            case 16, 17, 18, 19, 20, 21 -> new HistoryStep.Recall(table, choice(dice), choice(dice));
            case 22, 23 ->
                new HistoryStep.Recall(dice.pick(List.copyOf(DYNAMIC_TABLES.keySet())), choice(dice), choice(dice));
            case 24 ->
                dice.oneIn(6)
                        ? new HistoryStep.Together(Lists.generate(LONG_TRANSACTION, i -> dml(dice, table)), true)
                        : dml(dice, table);
            default -> dml(dice, table);
        };
    }

    private static String table(Dice dice) {
        return dice.oneIn(3) ? "a" : dice.pick(Scenario.TABLES);
    }

    private static int choice(Dice dice) {
        return dice.below(1000);
    }

    private static HistoryStep.Dml dml(Dice dice, String table) {
        String insert = "INSERT INTO " + table + " " + COLUMNS;
        int kind = dice.below(30);
        if (kind == 0) {
            return new HistoryStep.Dml(table, "TRUNCATE TABLE " + table, List.of("DELETE FROM " + table));
        } else if (kind < 3) {
            return merge(table, dice.pick(Scenario.TABLES), dice.expand("v {cmp} {n}"));
        }
        String template;
        if (kind < 5) {
            template = insert + " SELECT k, v + 1, s, x, t FROM " + dice.pick(Scenario.TABLES) + " WHERE k = {n}";
        } else if (kind < 16) {
            int rows = dice.oneIn(4) ? 10 + dice.below(30) : 1 + dice.below(3);
            template = insert + " VALUES " + String.join(", ", Collections.nCopies(rows, ROW));
        } else if (kind < 25) {
            template = "UPDATE " + table + " SET «k = {key}|v = {value}|v = v + 1|s = {text}|x = 9|v = v»" + WHERE;
        } else {
            template = "DELETE FROM " + table + WHERE;
        }
        String sql = dice.expand(template);
        return new HistoryStep.Dml(table, sql, List.of(sql));
    }

    private static HistoryStep.Dml merge(String table, String source, String doomed) {
        String rows = "SELECT k, MAX(v) AS w FROM " + source + " WHERE k IS NOT NULL GROUP BY k";
        return new HistoryStep.Dml(
                table,
                """
                MERGE INTO %1$s USING (%2$s) m ON %1$s.k = m.k WHEN MATCHED AND %3$s THEN DELETE
                  WHEN MATCHED THEN UPDATE SET v = m.w WHEN NOT MATCHED THEN INSERT (k, v) VALUES (m.k, m.w)""".formatted(table, rows, doomed),
                List.of(
                        "CREATE TABLE m AS SELECT k, w, EXISTS (SELECT 1 FROM %s o WHERE o.k = n.k) AS met FROM (%s) n"
                                .formatted(table, rows),
                        "DELETE FROM %s WHERE k IN (SELECT k FROM m) AND %s".formatted(table, doomed),
                        "UPDATE %1$s SET v = m.w FROM m WHERE m.k = %1$s.k".formatted(table),
                        "INSERT INTO %s (k, v) SELECT k, w FROM m WHERE NOT met".formatted(table),
                        "DROP TABLE m"));
    }
}
