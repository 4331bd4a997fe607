package dev.firn.runtime.language;

import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A resource of statements, each followed by what it gives: {@code --> a|b} for each row, {@code --= A|B} for the
 * columns' names, or {@code --! text} for a part of its error. Order counts if the statement's last line has ORDER BY.
 */
record Script(List<Step> steps) {
    static final List<String> NAMES = List.of("select", "grouping", "relations", "routines", "changes");

    record Step(String sql, int line, List<String> expected) {
        List<String> marked(String mark) {
            return expected.stream()
                    .filter(line -> line.startsWith(mark))
                    .map(line -> line.substring(4))
                    .toList();
        }
    }

    /** The named script, after the tables that all of them share. */
    static Script read(String name) throws IOException {
        return new Script(Lists.concat(steps("shop"), steps(name)));
    }

    /** A connection to a database of its own, in which every script finds the same names. */
    static Connection connect(Firn firn) {
        Connection connection = firn.connect();
        connection.executeScript("CREATE OR REPLACE DATABASE shop; USE SCHEMA shop.public; SET two = 2");
        return connection;
    }

    private static List<Step> steps(String name) throws IOException {
        try (InputStream resource = Script.class.getResourceAsStream(name + ".sql")) {
            String text = new String(resource.readAllBytes(), StandardCharsets.UTF_8);
            List<String> lines = text.lines().toList();
            return Lists.map(
                    StatementSplitter.split(text),
                    statement -> new Step(
                            statement.sql(),
                            statement.start().line(),
                            lines.stream()
                                    .skip(statement.start().line()
                                            - 1
                                            + statement.sql().lines().count())
                                    .takeWhile(line -> line.matches("--[>=!] .*"))
                                    .toList()));
        }
    }
}
