package dev.firn.runtime.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Appender;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import dev.firn.runtime.Variant;
import dev.firn.runtime.frontend.server.Jdbc;
import dev.firn.runtime.frontend.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Takes edge and random values of every type through every way in and out. Each must come back equal, or be refused. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(600)
class RoundTripTest {
    private static final long SEED = Long.getLong("firn.test.seed", 20_310_703);
    private static final int ROWS = Integer.getInteger("firn.test.rounds", 40);

    private final Samples samples = new Samples(SEED);
    private final Map<Samples.Kind, List<Object>> given = new LinkedHashMap<>();
    private Path data;
    private Firn firn;
    private Connection sql;

    @BeforeAll
    void fill(@TempDir Path folder) {
        data = folder;
        open();
        samples.kinds.forEach(kind -> given.put(kind, samples.values(kind, ROWS)));
        sql.execute("CREATE TABLE source (id INT, " + each(kind -> kind.name() + " " + kind.type()) + ")");
        sql.execute("CREATE STAGE files");
        sql.execute("INSERT INTO source "
                + IntStream.range(0, ROWS)
                        .mapToObj(id -> "SELECT " + id + ", " + each(kind -> literal(kind, id) + "::" + kind.type()))
                        .collect(Collectors.joining(" UNION ALL ")));
    }

    private void open() {
        firn = Firn.open(data);
        sql = firn.connect();
    }

    @AfterAll
    void close() {
        firn.close();
    }

    List<Samples.Kind> kinds() {
        return samples.kinds;
    }

    private String each(Function<Samples.Kind, String> item) {
        return String.join(", ", Lists.map(samples.kinds, item));
    }

    private String literal(Samples.Kind kind, int id) {
        Object value = given.get(kind).get(id);
        return value == null ? "NULL" : kind.literal().apply(value);
    }

    private List<Object> parameters(int id) {
        List<Object> row = new ArrayList<>(List.of(id));
        given.forEach((kind, values) -> row.add(
                kind.type().equals("VARIANT") && values.get(id) instanceof String json
                        ? new Variant(json)
                        : values.get(id)));
        return row;
    }

    private List<List<Object>> allParameters() {
        return IntStream.range(0, ROWS).mapToObj(this::parameters).toList();
    }

    private String emptyCopy(String name) {
        sql.execute("CREATE OR REPLACE TABLE " + name + " LIKE source");
        return name;
    }

    private void assertHolds(String table) {
        samples.kinds.forEach(kind -> assertGives(kind, "SELECT " + kind.name() + " FROM " + table + " ORDER BY id"));
    }

    private void assertGives(Samples.Kind kind, String query) {
        List<Object> found = new ArrayList<>();
        sql.execute(query).rows().forEach(row -> found.add(row.get(0)));
        assertSame(kind, query, found, given.get(kind));
    }

    private static void assertSame(Samples.Kind kind, String way, List<Object> found, List<Object> expected) {
        assertThat(found).as("seed %d, %s, %s", SEED, kind, way).hasSameSizeAs(expected);
        for (int i = 0; i < found.size(); i++) {
            assertThat(comparable(found.get(i)))
                    .as("seed %d, %s, row %d, %s", SEED, kind, i, way)
                    .isEqualTo(comparable(expected.get(i)));
        }
    }

    /** As text, so that a scale and an offset count too. */
    private static String comparable(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(value, "SQL's NULL");
    }

    @Test
    void literals() {
        assertHolds("source");
    }

    @Test
    void bindsOneByOneAndInABatch() {
        String values = " SELECT ?, " + each(kind -> "?");
        emptyCopy("singly");
        allParameters().forEach(row -> sql.execute("INSERT INTO singly" + values, row.toArray()));
        assertHolds("singly");
        sql.executeBatch("INSERT INTO " + emptyCopy("batched") + values, allParameters());
        assertHolds("batched");
    }

    @Test
    void anAppenderOfRows() {
        try (Appender appender = sql.appender(emptyCopy("appended"))) {
            appender.append(allParameters());
        }
        assertHolds("appended");
    }

    @Test
    void arrowOutAndIn() throws IOException {
        try (BufferAllocator memory = new RootAllocator();
                Result result = sql.execute("SELECT * FROM source");
                ArrowReader batches = result.arrowWithNanos(memory);
                Appender appender = sql.appender(emptyCopy("arrows"))) {
            while (batches.loadNextBatch()) {
                appender.append(batches.getVectorSchemaRoot());
            }
            assertThatThrownBy(() -> sql.execute("SELECT id, ntz FROM source").arrow(memory))
                    .isInstanceOf(FirnException.class)
                    .hasMessageContaining("NTZ");
        }
        assertHolds("arrows");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void insideAVariant(Samples.Kind kind) {
        String value = "TO_VARIANT(" + kind.name() + ")";
        String back = kind.type().equals("VARIANT") ? "" : "::" + kind.type();
        sql.execute("CREATE OR REPLACE TABLE wrapped AS SELECT id, " + value + " AS v, [1, " + kind.name()
                + "] AS a, {'k': {'x': " + kind.name() + "}} AS o FROM source");
        assertGives(kind, "SELECT v" + back + " FROM wrapped ORDER BY id");
        assertGives(kind, "SELECT a[1]" + back + " FROM wrapped ORDER BY id");
        assertGives(kind, "SELECT o:k.x" + back + " FROM wrapped ORDER BY id");
        assertGives(kind, "SELECT f.value" + back + " FROM wrapped, LATERAL FLATTEN(o:k, OUTER => TRUE) f ORDER BY id");
        assertGives(kind, "SELECT ARRAY_AGG(" + kind.name() + ")[0]" + back + " FROM source GROUP BY id ORDER BY id");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void csvFiles(Samples.Kind kind) {
        String format = " FILE_FORMAT = (TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '\"')";
        String place = "@files/csv/" + kind.name() + "/";
        sql.execute("COPY INTO " + place + " FROM (SELECT id, " + kind.name() + " FROM source)" + format);
        sql.execute("COPY INTO " + emptyCopy("loaded") + " (id, " + kind.name() + ") FROM " + place + format);
        assertGives(kind, "SELECT " + kind.name() + " FROM loaded ORDER BY id");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void jsonFiles(Samples.Kind kind) {
        String place = "@files/json/" + kind.name() + "/";
        sql.execute("COPY INTO " + place + " FROM (SELECT {'id': id, 'x': " + kind.name()
                + "} FROM source) FILE_FORMAT = (TYPE = JSON)");
        // JSON has no binary values, so a file holds their hex.
        String value = kind.type().equals("BINARY") ? "TO_BINARY($1:x::VARCHAR)" : "$1:x::" + kind.type();
        sql.execute("COPY INTO " + emptyCopy("loaded") + " (id, " + kind.name() + ") FROM (SELECT $1:id, " + value
                + " FROM " + place + ") FILE_FORMAT = (TYPE = JSON)");
        assertGives(kind, "SELECT " + kind.name() + " FROM loaded ORDER BY id");
    }

    /** Parquet counts nanoseconds in 64 bits, has no offsets, and has no spelling for an array's SQL NULL. */
    @ParameterizedTest
    @MethodSource("kinds")
    void parquetFiles(Samples.Kind kind) {
        emptyCopy("loaded");
        List<Object> kept = new ArrayList<>();
        throughParquet(kind, IntStream.range(0, ROWS).boxed().toList(), kept);
        List<Object> found = new ArrayList<>();
        sql.execute("SELECT " + kind.name() + " FROM loaded ORDER BY id").rows().forEach(row -> found.add(row.get(0)));
        assertSame(kind, "Parquet", found, kept);
        assertThat(kept)
                .as("seed %d", SEED)
                .hasSizeGreaterThanOrEqualTo(kind.name().equals("tz") ? 0 : ROWS / 3);
    }

    /** Halves the rows until those that are refused stand alone. */
    private void throughParquet(Samples.Kind kind, List<Integer> ids, List<Object> kept) {
        String place = "@files/parquet/" + kind.name() + "/" + ids.get(0) + "-" + ids.size() + "/";
        try {
            sql.execute("COPY INTO " + place + " FROM (SELECT id, " + kind.name() + " FROM source WHERE id BETWEEN "
                    + ids.get(0) + " AND " + ids.get(ids.size() - 1)
                    + ") FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE");
        } catch (FirnException refused) {
            assertThat(refused.getMessage()).containsIgnoringCase("column " + kind.name());
            if (ids.size() > 1) {
                throughParquet(kind, ids.subList(0, ids.size() / 2), kept);
                throughParquet(kind, ids.subList(ids.size() / 2, ids.size()), kept);
            }
            return;
        }
        sql.execute("COPY INTO loaded FROM " + place
                + " FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        ids.forEach(id -> kept.add(given.get(kind).get(id)));
    }

    @Test
    void refreshesStreamsAndARestart() {
        String columns = "id, " + each(Samples.Kind::name);
        sql.execute("CREATE STREAM arrivals ON TABLE " + emptyCopy("live"));
        sql.execute(
                "CREATE DYNAMIC TABLE copied TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT * FROM live");
        sql.execute("CREATE DYNAMIC TABLE keyed TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT DISTINCT "
                + columns + " FROM copied");
        for (String rows : List.of("id % 2 = 0", "id % 4 = 1", "id % 4 = 3", "id < 5")) {
            sql.execute("DELETE FROM live WHERE " + rows);
            sql.execute("INSERT INTO live SELECT * FROM source WHERE " + rows);
            sql.execute("ALTER DYNAMIC TABLE keyed REFRESH");
        }
        assertHolds("keyed");
        firn.close();
        open();
        List.of("live", "arrivals", "copied", "keyed").forEach(this::assertHolds);
        sql.execute("DELETE FROM live");
        sql.execute("ALTER DYNAMIC TABLE keyed REFRESH");
        assertThat(sql.execute("SELECT * FROM keyed").rows()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void asTheKeyOfALookUp(Samples.Kind kind) {
        for (int id = 0; id < ROWS - 1; id += 3) {
            assertThat(sql.execute("SELECT id FROM source WHERE " + kind.name() + " = " + literal(kind, id))
                            .text())
                    .as("seed %d, %s", SEED, literal(kind, id))
                    .isEqualTo(idsEqualTo(kind, given.get(kind).get(id)));
        }
    }

    private List<List<String>> idsEqualTo(Samples.Kind kind, Object value) {
        return IntStream.range(0, ROWS)
                .filter(id -> comparable(given.get(kind).get(id)).equals(comparable(value)))
                .mapToObj(id -> List.of(Integer.toString(id)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ARROW", "JSON"})
    void jdbc(String format) throws SQLException {

        emptyCopy("driven");
        try (Server server = Jdbc.serve(firn, "round trip", InstantSource.system());
                java.sql.Connection driver = Jdbc.connect(server, "round trip");
                PreparedStatement insert = driver.prepareStatement("INSERT INTO driven SELECT ?, "
                        + each(kind -> kind.type().equals("VARIANT") ? "PARSE_JSON(?)" : "?"));
                java.sql.Statement query = driver.createStatement()) {
            query.execute("ALTER SESSION SET JDBC_QUERY_RESULT_FORMAT = '" + format + "'");
            for (int id = 0; id < ROWS; id++) {
                insert.setInt(1, id);
                for (int i = 0; i < samples.kinds.size(); i++) {
                    JdbcValues.set(
                            insert, i + 2, given.get(samples.kinds.get(i)).get(id));
                }
                insert.executeUpdate();
            }
            assertHolds("driven");
            for (Samples.Kind kind : samples.kinds) {
                List<Object> found = new ArrayList<>();
                try (ResultSet rows = query.executeQuery("SELECT " + kind.name() + " FROM source ORDER BY id")) {
                    while (rows.next()) {
                        found.add(JdbcValues.get(rows, kind.type()));
                    }
                }
                assertSame(
                        kind,
                        "JDBC",
                        found,
                        given.get(kind).stream().map(JdbcValues::readable).toList());
            }
        }
    }
}
