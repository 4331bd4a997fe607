package dev.firn.runtime.statement.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.ErrorCode;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Damage to staged files, to a table's memory of its loads and to a stream's outbox. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LoadDamageTest {
    enum Fault {
        FLIPPED,
        CUT,
        LOST;

        /** Gives the sound bytes. */
        byte[] hit(Path file) throws IOException {
            byte[] sound = Files.readAllBytes(file);
            byte[] changed = Arrays.copyOf(sound, sound.length - (this == CUT ? 2 : 0));
            changed[0] ^= (byte) (this == FLIPPED ? 2 : 0);
            Files.delete(file);
            if (this != LOST) {
                Files.write(file, changed);
            }
            return sound;
        }
    }

    private final Set<Path> earlier = new HashSet<>();
    private Firn firn;
    private Connection connection;
    private int schemas;

    @BeforeAll
    void open(@TempDir Path data) {
        firn = Firn.open(data);
        connection = firn.connect();
    }

    @AfterAll
    void close() {
        firn.close();
    }

    @BeforeEach
    void prepare() throws IOException {
        earlier.addAll(stored(""));
        sql("CREATE SCHEMA s" + ++schemas);
        sql("CREATE STAGE inbox");
        sql("CREATE TABLE lifts (n INT)");
    }

    private List<List<String>> sql(String statement) {
        return connection.execute(statement).text();
    }

    private String value(String query) {
        return sql(query).get(0).get(0);
    }

    /** This test's files in the store. */
    private List<Path> stored(String ending) throws IOException {
        try (Stream<Path> files = Files.find(
                firn.dataFolder(),
                9,
                (path, file) -> file.isRegularFile() && path.toString().matches(".*/(stages|loaded|unloading)/.*"))) {
            return files.filter(file -> file.toString().endsWith(ending) && !earlier.contains(file))
                    .sorted()
                    .toList();
        }
    }

    private void assertDamaged(String statement, String... named) {
        assertThatThrownBy(() -> sql(statement))
                .hasMessageContainingAll(named)
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DAMAGED.number()));
    }

    @ParameterizedTest
    @CsvSource({"FLIPPED, CSV", "CUT, CSV", "LOST, CSV", "FLIPPED, PARQUET", "CUT, PARQUET"})
    void aStagedFileCanOnlyBeListedReplacedOrRemoved(Fault fault, String type) throws IOException {
        String format = " FILE_FORMAT = (TYPE = " + type + " COMPRESSION = NONE)";
        String unload = "COPY INTO @inbox/day FROM (SELECT 1234 AS n) HEADER = " + type.equals("PARQUET") + format
                + " SINGLE = TRUE OVERWRITE = TRUE";
        String load = "COPY INTO lifts FROM (SELECT " + (type.equals("CSV") ? "$1" : "$1:N") + " FROM @inbox)" + format;
        sql("CREATE FILE FORMAT f TYPE = " + type);
        sql(unload);
        List<List<String>> listed = sql("LIST @inbox");
        fault.hit(stored(".staged").get(0));

        assertThat(sql("LIST @inbox")).isEqualTo(listed);
        assertDamaged(load, "The stage FIRN.S" + schemas + ".INBOX", "/day/", "OVERWRITE = TRUE");
        assertDamaged(load + " ON_ERROR = CONTINUE", "/day/");
        assertDamaged(load + " ON_ERROR = SKIP_FILE", "/day/");
        assertDamaged("SELECT $1 FROM @inbox (FILE_FORMAT => 'f')", "/day/");
        assertDamaged("SELECT * FROM TABLE(INFER_SCHEMA(LOCATION => '@inbox', FILE_FORMAT => 'f'))", "/day/");

        sql(unload);
        sql(load);
        assertThat(sql("SELECT n FROM lifts")).containsExactly(List.of("1234"));
        fault.hit(stored(".staged").get(0));
        sql("REMOVE @inbox");
        assertThat(stored(".staged")).isEmpty();
        assertThat(stored(".listed")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aMemoryOfLoadsStopsCopyUntilATruncate(Fault fault) throws IOException {
        sql("COPY INTO @inbox FROM (SELECT 1)");
        sql("COPY INTO lifts FROM @inbox");
        Path segment = stored(".loads").get(0);
        fault.hit(segment);

        assertDamaged(
                "COPY INTO lifts FROM @inbox", "LIFTS", segment.getFileName().toString());
        assertThat(value("SELECT COUNT(*) FROM lifts")).isEqualTo("1");

        sql("TRUNCATE TABLE lifts");
        assertDamaged("CREATE TABLE rescued CLONE lifts BEFORE (STATEMENT => LAST_QUERY_ID())", "LIFTS");
        sql("COPY INTO lifts FROM @inbox");
        sql("CREATE TABLE today CLONE lifts");
        sql("COPY INTO today FROM @inbox");
        assertThat(value("SELECT COUNT(*) FROM today")).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({"FLIPPED, .unloaded", "CUT, .unloaded", "LOST, .unloaded", "FLIPPED, .json", "LOST, .json"})
    void anOutboxNeitherSkipsNorRepeatsAFile(Fault fault, String ending, @TempDir Path drops) throws IOException {
        String unload = "COPY INTO @drops FROM (SELECT n FROM changes ORDER BY n)"
                + " FILE_FORMAT = (COMPRESSION = NONE) MAX_FILE_SIZE = 1 OVERWRITE = TRUE";
        sql("CREATE STAGE drops URL = '" + drops.toUri() + "'");
        sql("CREATE STREAM changes ON TABLE lifts");
        sql("INSERT INTO lifts VALUES (100), (200)");
        Path second = drops.resolve("data_0_0_1.csv");
        Path obstacle = Files.createDirectories(second.resolve("obstacle"));
        assertThatThrownBy(() -> sql(unload)).hasMessageContaining("data_0_0_1.csv");
        for (Path path : List.of(obstacle, second, drops.resolve("data_0_0_0.csv"))) {
            Files.delete(path);
        }
        Path file = stored(ending).get(0);
        byte[] sound = fault.hit(file);

        assertDamaged(unload, "CHANGES", file.getFileName().toString());
        assertThat(drops).isEmptyDirectory();

        Files.write(file, sound);
        sql(unload);
        assertThat(second).hasContent("200");
        assertThat(drops.resolve("data_0_0_0.csv")).doesNotExist();
        assertThat(value("SELECT SYSTEM$STREAM_HAS_DATA('changes')")).isEqualTo("false");

        sql("INSERT INTO lifts VALUES (300)");
        sql(unload);
        assertThat(stored(".json")).hasSize(1);
        assertThat(stored(".sent")).hasSize(1);
        assertThat(stored(".unloaded")).isEmpty();
    }
}
