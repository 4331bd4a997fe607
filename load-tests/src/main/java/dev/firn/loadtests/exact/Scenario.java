package dev.firn.loadtests.exact;

import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A graph of dynamic tables over three small tables, and what happens to it. Values come from tiny ranges with NULLs, so
 * duplicates, emptied groups and lost matches are the rule.
 *
 * @param wide whether numbers start at 128 bits
 * @param restricted whether every table counts as large, so that keys are pushed down to each scan
 */
record Scenario(long seed, boolean wide, boolean restricted, List<Step> steps) {
    static final List<String> TABLES = List.of("a", "b", "c");
    /** The clock before the first refresh, in the default time zone. */
    static final String START = "2031-05-06 07:00:00";

    private static final int QUERIES = 10;

    private static final String ROW = "({key}, {value}, {text})";

    /**
     * How large scenarios are.
     *
     * @param operators the most that one query nests
     * @param rounds of changes, each followed by refreshes
     */
    record Size(int operators, int rounds) {
        static final Size USUAL = new Size(3, 13);
    }

    static Scenario of(long seed, Size size, boolean clock) {
        Dice dice = new Dice(seed);
        QueryGenerator generator = new QueryGenerator(dice, size.operators(), clock);
        List<Step> steps = new ArrayList<>();
        TABLES.stream()
                .filter(table -> !dice.oneIn(6))
                .forEach(table -> steps.add(insert(dice, table, 2 + dice.below(5))));
        List<String> readable = new ArrayList<>(Lists.concat(TABLES, TABLES));
        steps.add(new Step.View(
                "w",
                Stream.generate(() -> generator.query(TABLES))
                        .filter(query -> !query.ties() && query.tables().size() <= 2)
                        .findFirst()
                        .orElseThrow()));
        readable.add("w");
        List<String> names = Lists.generate(QUERIES, i -> "d" + i);
        for (String name : names) {
            steps.add(new Step.Create(
                    name, generator.query(readable), dice.oneIn(15) ? RefreshMode.FULL : RefreshMode.INCREMENTAL));
            readable.add(name);
        }
        for (int round = 0; round < size.rounds(); round++) {
            IntStream.range(0, 2 + dice.below(3)).forEach(i -> steps.add(write(dice)));
            if (dice.oneIn(4)) {
                steps.add(dice.pick(List.of(
                        Step.Disturbance.RESTART,
                        Step.Disturbance.COMPACT,
                        Step.Disturbance.COMPACT,
                        Step.Disturbance.RECOMPUTE,
                        Step.Disturbance.REINITIALIZE)));
            }
            // Tables left out of a round take two rounds' changes at once, from inputs at different versions.
            steps.add(new Step.Refresh(Lists.filter(names, name -> name.equals("d0") || !dice.oneIn(8))));
        }
        return new Scenario(seed, dice.oneIn(3), dice.oneIn(2), steps);
    }

    private static Step write(Dice dice) {
        String table = dice.pick(TABLES);
        String where = " WHERE «k = {n}|k = {n}|v {cmp} {n}|k IS NULL|s = 'a' AND v > {n}|s <> 'a'»";
        int kind = dice.below(20);
        if (kind < 9) {
            return insert(dice, table, 1 + dice.below(3));
        }
        return new Step.Write(dice.expand(
                kind < 15
                        ? "UPDATE " + table + " SET «k = {key}|v = {value}|v = v + 1|s = {text}|k = v, v = k|v = v»"
                                + where
                        : kind < 19 ? "DELETE FROM " + table + where : "TRUNCATE TABLE " + table));
    }

    private static Step insert(Dice dice, String table, int rows) {
        return new Step.Write(
                dice.expand("INSERT INTO " + table + " VALUES " + String.join(", ", Collections.nCopies(rows, ROW))));
    }

    Scenario with(List<Step> others) {
        return new Scenario(seed, wide, restricted, others);
    }

    String script() {
        return Stream.of(
                        Stream.of("-- seed " + seed + (wide ? ", wide numbers" : "")
                                + (restricted ? ", every scan restricted" : "")),
                        TABLES.stream().map(table -> "CREATE TABLE " + table + " (k INT, v INT, s VARCHAR);"),
                        steps.stream().map(Step::script))
                .flatMap(lines -> lines)
                .collect(Collectors.joining("\n"));
    }
}
