package dev.firn.runtime.statement.access;

import static dev.firn.runtime.statement.access.Accounts.assertFails;
import static dev.firn.runtime.statement.access.Accounts.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.session.Identity;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFirn.class)
class LoginTest {
    @Test
    void aSessionFollowsItsUserAndShowsNoPassword(Firn firn, @TempDir Path folder) {
        try (Connection admin = firn.connect()) {
            admin.executeScript("""
                    CREATE ROLE login_reader;
                    CREATE USER ada PASSWORD = 'hunter-one' LOGIN_NAME = 'ada@example.com' DEFAULT_ROLE = login_reader;
                    GRANT ROLE login_reader TO USER ada;""");
            assertFails(admin, "CREATE USER eve LOGIN_NAME = 'ADA@example.com'", "Another user logs in as");
            assertThatThrownBy(() -> admin.execute("ALTER USER ada SET PASSWORD 'hunter-typo'"))
                    .hasMessageNotContaining("hunter");
            Identity identity =
                    TestAccess.instance(firn).logins().authenticate("firn", "Ada@Example.com", "hunter-one");
            assertThatThrownBy(() -> TestAccess.instance(firn).logins().withRole(identity, "sysadmin"))
                    .hasMessageContaining("not granted");

            try (Connection ada = TestAccess.connect(firn, identity)) {
                assertThat(rows(ada, "SELECT CURRENT_USER(), CURRENT_ROLE()")).containsExactly("ADA|LOGIN_READER");
                assertFails(ada, "USE ROLE ACCOUNTADMIN", "is not granted to this user");
                assertFails(ada, "ALTER USER ada SET DISABLED = FALSE", "needs OWNERSHIP");
                assertFails(ada, "LIST '" + folder.toUri() + "'", "ACCESS HOST FILES");
                ada.execute("ALTER USER SET PASSWORD = 'hunter-two'");
                assertThatThrownBy(() ->
                                TestAccess.instance(firn).logins().authenticate(null, "ada@example.com", "hunter-one"))
                        .hasMessageContaining("Incorrect username or password");

                for (String listing : List.of(
                        "SHOW USERS",
                        "DESCRIBE USER ada",
                        "SELECT GET_DDL('USER', 'ada')",
                        "SELECT query_text, error_message FROM TABLE(information_schema.query_history())")) {
                    assertThat(rows(admin, listing).toString())
                            .containsIgnoringCase("ada")
                            .doesNotContain("hunter", "pbkdf2");
                }

                admin.execute("DROP ROLE login_reader");
                assertThat(rows(ada, "SELECT CURRENT_ROLE()")).containsExactly("PUBLIC");
                admin.execute("ALTER USER ada SET DISABLED = TRUE");
                assertFails(ada, "SELECT 1", "dropped or disabled");
                admin.execute("DROP USER ada");
            }
        }
    }

    @Test
    void equalPasswordsHaveDifferentHashes() {
        assertThat(Passwords.hash("same")).isNotEqualTo(Passwords.hash("same")).doesNotContain("same");
    }
}
