package dev.firn.runtime.frontend.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.store.FolderStore;
import dev.firn.runtime.Firn;
import dev.firn.runtime.TestAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultWithoutDiskTest {
    private static final String PASSWORD = "no-room-at-the-inn-7";
    private static final int ROWS = 50_000;

    @Test
    void aLargeResultIsGivenFromMemoryIfItsFilesCannotBeWritten(@TempDir Path data) throws SQLException, IOException {
        try (Firn firn = Firn.open(data);
                Server server = Jdbc.serve(firn, PASSWORD, InstantSource.system());
                var connection = Jdbc.connect(server, PASSWORD);
                Statement statement = connection.createStatement()) {
            for (String folder : List.of("scratch", "server")) {
                new FolderStore()
                        .drop(TestAccess.instance(firn)
                                .engine()
                                .deployment()
                                .local()
                                .resolve(folder));
            }
            int read = 0;
            try (ResultSet rows = statement.executeQuery(
                    "SELECT SEQ4() AS n, UUID_STRING() FROM TABLE(GENERATOR(ROWCOUNT => " + ROWS + ")) ORDER BY n")) {
                while (rows.next()) {
                    assertThat(rows.getInt(1)).isEqualTo(read++);
                }
            }
            assertThat(read).isEqualTo(ROWS);
        }
    }
}
