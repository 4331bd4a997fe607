package dev.firn.loadtests.chaos;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.firn.loadtests.chaos.WriteHistory.Write;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The built-in workload: parcels and fuel at four depots, under a chain and a diamond of dynamic tables. */
final class FreightWorkload implements Workload {
    private static final Set<String> MODELLED = Set.of("HEAVY", "HEAVY_BY_DEPOT", "BY_DEPOT", "LIGHT_BY_DEPOT", "FUEL");
    private static final String SET_UP = """
            CREATE OR REPLACE TABLE parcels (id INT, scans INT, depot INT, kilos INT);
            CREATE OR REPLACE TABLE deliveries (id INT, depot INT, litres INT);
            CREATE OR REPLACE TABLE tanks (depot INT, litres INT) AS SELECT column1, 1000000 FROM VALUES (0), (1), (2), (3);
            CREATE OR REPLACE DYNAMIC TABLE heavy TARGET_LAG = DOWNSTREAM AS
              SELECT id, depot, kilos FROM parcels WHERE kilos >= 50;
            CREATE OR REPLACE DYNAMIC TABLE heavy_by_depot TARGET_LAG = DOWNSTREAM AS
              SELECT depot, SUM(kilos) AS kilos FROM heavy GROUP BY depot;
            CREATE OR REPLACE DYNAMIC TABLE by_depot TARGET_LAG = '5 seconds' AS
              SELECT depot, COUNT(*) AS parcels, SUM(kilos) AS kilos, SUM(scans) AS scans FROM parcels GROUP BY depot;
            CREATE OR REPLACE DYNAMIC TABLE light_by_depot TARGET_LAG = '10 seconds' AS
              SELECT a.depot, a.kilos - COALESCE(h.kilos, 0) AS kilos
              FROM by_depot a LEFT JOIN heavy_by_depot h ON h.depot = a.depot;
            CREATE OR REPLACE DYNAMIC TABLE fuel TARGET_LAG = '5 seconds' AS
              SELECT t.depot, t.litres, COALESCE(SUM(d.litres), 0) AS delivered
              FROM tanks t LEFT JOIN deliveries d ON d.depot = t.depot GROUP BY t.depot, t.litres;
            CREATE OR REPLACE TABLE heard (id INT, depot INT, kilos INT, weight INT);
            CREATE OR REPLACE STREAM heavy_changes ON DYNAMIC TABLE heavy;
            CREATE OR REPLACE TABLE merged (depot INT, parcels INT, kilos INT, scans INT);
            CREATE OR REPLACE STREAM parcel_changes ON TABLE parcels;
            CREATE OR REPLACE TASK keep_merged SCHEDULE = '4 SECONDS' SUSPEND_TASK_AFTER_NUM_FAILURES = 0 AS
              MERGE INTO merged m USING (
                SELECT depot, SUM(weight) AS parcels, SUM(weight * kilos) AS kilos, SUM(weight * scans) AS scans
                FROM (SELECT depot, kilos, scans, IFF(METADATA$ACTION = 'INSERT', 1, -1) AS weight FROM parcel_changes)
                GROUP BY depot) c ON m.depot = c.depot
              WHEN MATCHED THEN UPDATE SET
                parcels = m.parcels + c.parcels, kilos = m.kilos + c.kilos, scans = m.scans + c.scans
              WHEN NOT MATCHED THEN INSERT VALUES (c.depot, c.parcels, c.kilos, c.scans);
            ALTER TASK keep_merged RESUME;
            """;

    private record Sample(String table, long dataTimestamp, List<String> rows) {}

    private final ChaosLog log;
    private final AtomicLong ids = new AtomicLong();
    private final WriteHistory parcels = new WriteHistory();
    private final WriteHistory deliveries = new WriteHistory();
    private final WriteHistory definitions = new WriteHistory();
    private final Set<Sample> samples = ConcurrentHashMap.newKeySet();

    FreightWorkload(ChaosLog log) {
        this.log = log;
    }

    @Override
    public List<String> setUp() {
        return Lists.map(StatementSplitter.split(SET_UP), SqlText::sql);
    }

    @Override
    public Map<String, Step> writes() {
        return ImmutableMap.of("insert", this::insert, "transfer", this::transfer, "update or delete", this::change);
    }

    @Override
    public Map<String, Step> others() {
        return ImmutableMap.of(
                "read",
                (caller, random) -> read(caller),
                "stream",
                (caller, random) -> consumeStream(caller),
                "DDL",
                this::define);
    }

    private void insert(FailoverClient caller, Random random) {
        long id = ids.incrementAndGet();
        String sql = "INSERT INTO parcels VALUES (%d, 0, %d, %d)"
                .formatted(id, random.nextInt(ExpectedTables.DEPOTS), random.nextInt(100));
        parcels.record(id, Write.INSERT, () -> caller.run(sql));
    }

    private void change(FailoverClient caller, Random random) {
        parcels.recent(random).ifPresent(id -> {
            if (random.nextInt(4) == 0) {
                parcels.record(id, Write.DELETE, () -> caller.run("DELETE FROM parcels WHERE id = " + id));
            } else {
                String sql =
                        "UPDATE parcels SET scans = scans + 1, kilos = " + random.nextInt(100) + " WHERE id = " + id;
                parcels.record(id, Write.INCREMENT, () -> caller.run(sql));
            }
        });
    }

    private void transfer(FailoverClient caller, Random random) {
        long id = ids.incrementAndGet();
        int depot = random.nextInt(ExpectedTables.DEPOTS);
        int litres = 1 + random.nextInt(99);
        caller.run("BEGIN");
        caller.run("UPDATE tanks SET litres = litres - " + litres + " WHERE depot = " + depot);
        caller.run("INSERT INTO deliveries VALUES (%d, %d, %d)".formatted(id, depot, litres));
        deliveries.record(id, Write.INSERT, () -> caller.run("COMMIT"));
    }

    private void read(FailoverClient caller) {
        WriteHistory.Acknowledged knownParcels = parcels.acknowledged();
        WriteHistory.Acknowledged knownDeliveries = deliveries.acknowledged();
        ExpectedTables tables = ExpectedTables.read(caller, "");
        parcels.judge(knownParcels, tables.parcels()).forEach(wrong -> log.violation("In PARCELS, " + wrong));
        deliveries
                .judge(knownDeliveries, tables.deliveries())
                .forEach(wrong -> log.violation("In DELIVERIES, " + wrong));
        if (!tables.isBalanced()) {
            log.violation("A query saw half of a transfer: " + tables.expected("FUEL"));
        }
        log.count("Checks", "base tables against the acknowledged writes");
    }

    private void consumeStream(FailoverClient caller) {
        caller.run(
                "INSERT INTO heard SELECT id, depot, kilos, IFF(METADATA$ACTION = 'INSERT', 1, -1) FROM heavy_changes");
    }

    /** Makes a dynamic table, drops the one before it, and alters a lag. */
    private void define(FailoverClient caller, Random random) {
        WriteHistory.Acknowledged known = definitions.acknowledged();
        List<long[]> standing = Lists.map(
                caller.connect().execute("SHOW DYNAMIC TABLES LIKE 'EXTRA%'").records(), row -> new long[] {
                    Long.parseLong(requireNonNull(row.get("name")).substring("EXTRA".length())), 0
                });
        definitions.judge(known, standing).forEach(wrong -> log.violation("Among the definitions, " + wrong));
        long id = ids.incrementAndGet();
        String query = random.nextBoolean()
                ? "SELECT MAX(kilos) AS kilos FROM light_by_depot"
                : "SELECT DISTINCT depot FROM heavy";
        definitions.record(
                id,
                Write.INSERT,
                () -> caller.run("CREATE DYNAMIC TABLE extra" + id + " TARGET_LAG = DOWNSTREAM AS " + query));
        for (long[] old : standing) {
            definitions.record(old[0], Write.DELETE, () -> caller.run("DROP DYNAMIC TABLE IF EXISTS extra" + old[0]));
        }
        caller.run("ALTER DYNAMIC TABLE fuel SET TARGET_LAG = '" + (5 + random.nextInt(5)) + " seconds'");
        Waiting.millis(3000);
    }

    @Override
    public Optional<String> followed() {
        return Optional.of("BY_DEPOT");
    }

    @Override
    public void sample(FailoverClient caller, RecoveryMonitor.Shown table) {
        if (MODELLED.contains(table.name())) {
            try {
                List<String> rows = caller.rows("SELECT * FROM " + table.name() + at(table.dataTimestamp()));
                samples.add(new Sample(
                        table.name(),
                        table.dataTimestamp(),
                        rows.stream().sorted().toList()));
            } catch (SqlException e) {
                // A node whose clock is behind takes the data timestamp for the future.
                if (!e.problem().message().contains("future")) {
                    throw e;
                }
            }
        }
    }

    private static String at(long micros) {
        return " AT(TIMESTAMP => TO_TIMESTAMP_LTZ(" + micros + ", 6))";
    }

    /** Samples are checked at the end, to catch a later commit that was stamped before a sample's data timestamp. */
    @Override
    public void check(FailoverClient caller) {
        read(caller);
        Map<Long, ExpectedTables> tables = new HashMap<>();
        for (Sample sample : List.copyOf(samples)) {
            Waiting.until(() -> RecoveryMonitor.now() > sample.dataTimestamp());
            ExpectedTables then =
                    tables.computeIfAbsent(sample.dataTimestamp(), instant -> ExpectedTables.read(caller, at(instant)));
            compare(sample.table() + " at " + sample.dataTimestamp(), sample.rows(), then.expected(sample.table()));
            if (!then.isBalanced()) {
                log.violation("Half of a transfer stood at " + sample.dataTimestamp());
            }
            samples.remove(sample);
            log.count("Checks", "dynamic table against its query at its data timestamp");
        }
        caller.run("ALTER DYNAMIC TABLE heavy REFRESH");
        consumeStream(caller);
        // One statement, since a write whose outcome is unknown might yet land between two.
        compare("What the stream gave", caller.rows("""
                SELECT id, depot, kilos, SUM(weight)
                FROM (SELECT * FROM heard UNION ALL SELECT id, depot, kilos, -1 FROM heavy
                      UNION ALL SELECT id, depot, kilos, IFF(METADATA$ACTION = 'INSERT', 1, -1) FROM heavy_changes)
                GROUP BY 1, 2, 3 HAVING SUM(weight) <> 0"""), List.of());
        log.count("Checks", "stream without gaps or repeats");
        checkTask(caller);
    }

    /** The task adds up differences, so a change that it skips or repeats shows for ever. It must catch up by itself. */
    private void checkTask(FailoverClient caller) {
        Supplier<List<String>> merged = () ->
                caller.rows("SELECT * FROM merged WHERE ABS(parcels) + ABS(kilos) + ABS(scans) > 0 ORDER BY depot");
        Supplier<List<String>> dynamic = () -> caller.rows("SELECT * FROM by_depot ORDER BY depot");
        caller.run("ALTER DYNAMIC TABLE by_depot REFRESH");
        if (!Waiting.until(() -> merged.get().equals(dynamic.get()))) {
            compare("The table that the task merges into", merged.get(), dynamic.get());
        }
        log.count("Checks", "stream and task against the equivalent dynamic table");
    }

    private void compare(String what, List<String> found, List<String> expected) {
        if (!found.equals(expected)) {
            log.violation(what + " has " + Lists.minus(found, expected) + " and lacks " + Lists.minus(expected, found));
        }
    }
}
