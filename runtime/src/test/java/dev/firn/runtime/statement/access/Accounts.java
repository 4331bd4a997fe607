package dev.firn.runtime.statement.access;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.session.Identity;
import java.util.List;

/** Lets a test keep to an account of its own. */
final class Accounts {
    static final String PASSWORD = "correct horse";

    private Accounts() {}

    /** Creates the account, and logs its administrator BOSS in. */
    static Identity create(Firn firn, String name) {
        try (Connection first = firn.connect()) {
            first.execute("CREATE ACCOUNT " + name + " ADMIN_NAME = boss ADMIN_PASSWORD = '" + PASSWORD + "'");
        }
        return TestAccess.instance(firn).logins().authenticate(name, "boss", PASSWORD);
    }

    static void drop(Firn firn, String name) {
        try (Connection first = firn.connect()) {
            first.execute("DROP ACCOUNT " + name);
        }
    }

    /** Each row as its cells between bars. */
    static List<String> rows(Connection connection, String sql) {
        return connection.execute(sql).text().stream()
                .map(row -> String.join("|", row))
                .toList();
    }

    static void assertFails(Connection connection, String sql, String message) {
        assertThatThrownBy(() -> connection.execute(sql), sql)
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(message);
    }
}
