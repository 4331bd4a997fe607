package dev.firn.runtime.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.typesafe.config.ConfigFactory;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.EntityTypes;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import dev.firn.runtime.ScriptFile;
import dev.firn.runtime.TestAccess;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each folder of {@code src/test/released} has the data that a release wrote, which must open for ever. To make one, run
 * this with {@code -Dfirn.release=VERSION}.
 */
class ReleasedDataTest {
    static final Path RELEASES = Path.of("src/test/released");
    private static final Instant WRITTEN = Instant.parse("2030-01-01T00:00:00Z");
    static final Instant READ = WRITTEN.plus(Duration.ofMinutes(20));
    /** The tables that rebuild once after the upgrade, as the changelog says. This one's MEDIAN has other hidden state now. */
    private static final Map<String, List<String>> REBUILT =
            Map.of("= BY_HOLDER | INCREMENTAL", List.of("= BY_HOLDER | INCREMENTAL", "= BY_HOLDER | REINITIALIZE"));

    private static final Set<String> NOT_KEPT = Set.of("local", "lock");

    static final NodeConfig CONFIG =
            NodeConfig.read(ConfigFactory.parseString("firn.webhooks.allow = [\"http://127.0.0.1:9\"]"));

    @TempDir
    Path temporary;

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(RELEASES)) {
            return folders.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void opensWholeAndGoesOnIncrementally(Path release) throws IOException {
        Path data = unpack(release);
        try (FirnTestKit kit = new FirnTestKit(data, CONFIG, READ)) {
            read(release, kit);

            for (Result.Row table :
                    kit.connection().execute("SHOW DYNAMIC TABLES").rows()) {
                assertThat(kit.query("ALTER DYNAMIC TABLE " + table.text("name") + " VERIFY")
                                .get(0))
                        .as(table.text("name"))
                        .startsWith("0", "0");
            }
            assertThat(data.resolve("format")).content().startsWith("firn data format 2");
            assertThat(data.resolve("deployment")).content().startsWith("firn store format 2");
            assertThat(TestAccess.instance(kit.firn())
                            .logins()
                            .authenticate(null, "noor", "a fixture's password")
                            .role())
                    .isEqualTo("GUIDE");
            kit.firn().close();
            assertThat(decodedEvents(data)).isNotEmpty();
        }
    }

    @Test
    void stagedFilesOfFormatOneKeepTheirNamesAndAges() throws IOException {
        Path data = unpack(RELEASES.resolve("0.1.0"));
        Path stage = data.resolve(find(data, "data_0_0_0.csv.gz").subpath(0, 2));
        Path table = data.resolve(find(data, ".json").subpath(0, 2));
        FileTime old = FileTime.from(Instant.parse("2020-02-03T04:05:06Z"));
        // The second is where a crash in the middle of its conversion leaves a file.
        for (Path file : List.of(
                stage.resolve("more/a.c00000000.csv"),
                stage.resolve(".firn-unfinished-upgrade/more/b.csv"),
                table.resolve("stage/own.csv"))) {
            Files.createDirectories(file.getParent());
            Files.setLastModifiedTime(Files.writeString(file, "1"), old);
        }
        try (FirnTestKit kit = new FirnTestKit(data, CONFIG, READ)) {
            kit.run("USE SCHEMA resort.public");
            String md5 = "c4ca4238a0b923820dcc509a6f75849b";
            String modified = "Mon, 3 Feb 2020 04:05:06 GMT";
            assertThat(kit.query("LIST @exchange/more"))
                    .containsExactly(
                            List.of("exchange/more/a.c00000000.csv", "1", md5, modified),
                            List.of("exchange/more/b.csv", "1", md5, modified));
            assertThat(kit.query("SELECT $1 FROM @exchange/more")).containsExactly(List.of("1"), List.of("1"));
            assertThat(kit.query("LIST @%loaded")).containsExactly(List.of("own.csv", "1", md5, modified));

            kit.run("CREATE TABLE loaded_too CLONE loaded; COPY INTO loaded_too FROM @exchange/seats/");
            assertThat(kit.query("SELECT COUNT(*) FROM loaded_too")).containsExactly(List.of("1"));
            kit.firn().close();
            assertThat(files(data))
                    .filteredOn(file -> file.toString().matches("(stages|tables/\\w+/(stage|loaded))/.*"))
                    .filteredOn(file -> !file.toString().endsWith(".listed"))
                    .hasSize(6)
                    .allMatch(file -> FileChecksum.in(file.toString()).isPresent());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDamagedListOfLoadedFilesOfFormatOneLoadsNothingTwice(boolean lost) throws IOException {
        Path data = unpack(RELEASES.resolve("0.1.0"));
        Path list = Files.writeString(data.resolve(find(data, ".json")), "{\"format\":1,\"fi");
        if (lost) {
            Files.delete(list);
        }
        try (FirnTestKit kit = new FirnTestKit(data, CONFIG, READ)) {
            kit.run("USE SCHEMA resort.public");
            assertThatThrownBy(() -> kit.run("COPY INTO loaded FROM @exchange/seats/"))
                    .hasMessageContaining("LOADED is damaged");
            assertThat(kit.query("SELECT COUNT(*) FROM loaded")).containsExactly(List.of("1"));
        }
    }

    private static Path find(Path data, String ending) throws IOException {
        return Lists.find(files(data), file -> file.toString().endsWith(ending)).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "journal"})
    void aNewerFormatIsRefusedUntouched(String part) throws IOException, SQLException {
        Path data = unpack(releases().get(0));
        if (part.equals("folder")) {
            Files.writeString(data.resolve("format"), "firn data format 999\n");
        } else {
            try (java.sql.Connection journal = journal(data);
                    java.sql.Statement statement = journal.createStatement()) {
                statement.execute("PRAGMA user_version = 999");
            }
        }
        Map<Path, HashCode> before = contents(data);

        assertThatThrownBy(() -> Firn.open(data))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(part);
        assertThat(contents(data)).isEqualTo(before);
    }

    @Test
    @EnabledIfSystemProperty(named = "firn.release", matches = ".+")
    void writesEveryKindOfObjectAndEvent() throws IOException {
        Path release = RELEASES.resolve(System.getProperty("firn.release"));
        Path data = temporary.resolve("new");
        try (FirnTestKit kit = new FirnTestKit(data, CONFIG, WRITTEN)) {
            ScriptFile.run(release.resolve("write.sql"), kit.connection(), kit::skip);
            Catalog catalog =
                    TestAccess.instance(kit.firn()).engine().node().catalogs().current();
            assertThat(Lists.map(catalog.objects(), CatalogObject::kind)).contains(ObjectKind.values());
            assertThat(kit.now()).isBefore(READ);
            kit.firn().close();

            assertThat(decodedEvents(data))
                    .containsAll(Stream.of(Address.Kind.values())
                            .flatMap(kind -> EntityTypes.of(kind).events().values().stream())
                            .toList());
            Files.deleteIfExists(release.resolve("data.zip"));
            try (FileSystem zip = FileSystems.newFileSystem(release.resolve("data.zip"), Map.of("create", "true"))) {
                copy(data, zip.getPath("/"));
            }
        }
    }

    static void read(Path release, FirnTestKit kit) throws IOException {
        ScriptFile.run(release.resolve("read.sql"), kit.connection(), kit::skip, REBUILT);
    }

    private Path unpack(Path release) throws IOException {
        return unpack(release, temporary.resolve("data"));
    }

    static Path unpack(Path release, Path data) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(release.resolve("data.zip"))) {
            copy(zip.getPath("/"), data);
        }
        return data;
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            Path copy = to.resolve(file.toString());
            Files.createDirectories(copy.getParent());
            Files.copy(from.resolve(file), copy, StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(root::relativize)
                    .filter(file -> !NOT_KEPT.contains(file.getName(0).toString()))
                    .toList();
        }
    }

    static Map<Path, HashCode> contents(Path root) throws IOException {
        Map<Path, HashCode> contents = new HashMap<>();
        for (Path file : files(root)) {
            contents.put(file, Hashing.sha256().hashBytes(Files.readAllBytes(root.resolve(file))));
        }
        return contents;
    }

    /** Recovery reads only what follows a snapshot, so this reads the rest too. */
    private static Set<Class<?>> decodedEvents(Path data) {
        Set<Class<?>> types = new HashSet<>();
        try (Journal journal = Journal.open(data.resolve("journal"))) {
            for (String actor : Lists.filter(journal.actors(), name -> name.contains("-"))) {
                for (JournalEntry event : journal.events(actor, 1, journal.highest(actor))) {
                    EntityTypes.of(Address.parse(actor).kind())
                            .decode(event.format(), event.payload())
                            .ifPresent(decoded -> types.add(decoded.getClass()));
                }
            }
        }
        return types;
    }

    static java.sql.Connection journal(Path data) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + data.resolve("journal/journal.db"));
    }
}
