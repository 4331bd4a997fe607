package dev.firn.runtime.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.error.ErrorCode;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.ScriptFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages the scripts' statements at random and runs them. Each must work, or fail with a user's error. */
class FuzzTest {
    private static final long SEED = Long.getLong("firn.seed", 20_260_101);
    private static final int ROUNDS = Integer.getInteger("firn.rounds", 4_000);
    private static final List<String> SCRIPTS =
            List.of("setup/shop", "select", "grouping", "relations", "routines", "changes");
    private static final Pattern FOREIGN = Pattern.compile("Exception|(Binder|Parser|Catalog|Conversion|Input) Error");
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w$]+|::|=>|->|\\|\\||[<>!]=|<>|\\S");
    private static final List<String> ODDITIES = List.of(
            "'",
            "\"",
            "$$",
            "/*",
            "\\",
            "\0",
            "?",
            "@",
            "1e999999999",
            "99999999999999999999999999999999999999999",
            "''",
            "$0",
            "*",
            "é",
            "\uD83D");

    @Test
    void everyOutcomeIsRowsOrAUserError(@TempDir Path folder) throws IOException {
        System.out.println("FuzzTest seed " + SEED);
        Random random = new Random(SEED);
        Map<String, String> faults = new TreeMap<>();
        int worked = 0;
        try (Firn firn = Firn.open(folder);
                Connection connection = firn.connect()) {
            List<List<String>> samples = samples(connection);
            for (int round = 0; round < ROUNDS; round++) {
                String sql = damaged(samples, random);
                try {
                    connection.execute(sql);
                    worked++;
                } catch (FirnException e) {
                    if (e.code().equals(ErrorCode.INTERNAL.number())
                            || FOREIGN.matcher(e.getMessage()).find()) {
                        faults.put(sql, e.getMessage());
                    }
                }
            }
        }
        assertThat(faults).as("seed %d", SEED).isEmpty();
        assertThat(worked).isGreaterThan(ROUNDS / 50);
    }

    /** Creates the scripts' objects, and gives their other statements but for recursion, which damage makes endless. */
    private static List<List<String>> samples(Connection connection) throws IOException {
        List<List<String>> samples = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String name : SCRIPTS) {
            for (ScriptFile.Step step : ScriptFile.steps(ScriptFile.FOLDER.resolve("language/" + name + ".sql"))) {
                String sql = step.sql().replaceFirst(";\\s*$", "");
                if (!seen.add(sql)) {
                    continue;
                }
                if (sql.matches("(?s)(CREATE|INSERT|USE|SET).*")
                        && step.checks().isEmpty()) {
                    connection.execute(sql);
                }
                if (!sql.matches("(?s)(CREATE|USE|SET|WITH RECURSIVE).*")) {
                    samples.add(TOKEN.matcher(sql)
                            .results()
                            .map(token -> token.group())
                            .toList());
                }
            }
        }
        return samples;
    }

    private static String damaged(List<List<String>> samples, Random random) {
        List<String> tokens = new ArrayList<>(pick(samples, random));
        for (int left = 1 + random.nextInt(4) / 3; left > 0 && !tokens.isEmpty(); left--) {
            int at = random.nextInt(tokens.size());
            List<String> donor = pick(samples, random);
            int from = random.nextInt(donor.size());
            switch (random.nextInt(8)) {
                case 0 -> tokens.remove(at);
                case 1 -> tokens.set(at, pick(ODDITIES, random));
                case 2 -> tokens.set(at, donor.get(from));
                case 3 -> tokens.addAll(at, donor.subList(from, Math.min(donor.size(), from + 1 + random.nextInt(6))));
                case 4 -> tokens.set(at, "(" + String.join(" ", donor) + ")");
                case 5 ->
                    tokens.set(
                            at,
                            pick(
                                            List.of(
                                                    "SUM(%s)",
                                                    "LAG(%s) OVER (ORDER BY 1)", "(SELECT %s)", "NULL", "RANDOM()"),
                                            random)
                                    .replace("%s", tokens.get(at)));
                default -> tokens.set(at, pick(tokens, random));
            }
        }
        return String.join(" ", tokens);
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
