package dev.firn.runtime.statement.access;

import static dev.firn.runtime.statement.access.Accounts.assertFails;
import static dev.firn.runtime.statement.access.Accounts.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedFirn.class)
class SharingTest {
    private static Connection mill;
    private static Connection bakery;

    @BeforeAll
    static void share(Firn firn) {
        mill = TestAccess.connect(firn, Accounts.create(firn, "mill"));
        bakery = TestAccess.connect(firn, Accounts.create(firn, "bakery"));
        mill.executeScript("""
                CREATE DATABASE stock;
                CREATE TABLE sacks (grain TEXT, kilos INT, buyer TEXT);
                INSERT INTO sacks VALUES ('rye', 25, 'BAKERY'), ('oat', 10, 'brewery');
                CREATE TABLE costs (amount INT);
                CREATE TABLE prices (grain TEXT, cents INT);
                CREATE SECURE VIEW yours AS SELECT grain, kilos FROM sacks WHERE buyer = CURRENT_ACCOUNT() ;
                CREATE DYNAMIC TABLE totals TARGET_LAG = '1000 days' AS SELECT grain, SUM(kilos) AS kilos FROM sacks GROUP BY 1;
                CREATE SHARE flour;
                GRANT USAGE ON DATABASE stock TO SHARE flour;
                GRANT USAGE ON SCHEMA public TO SHARE flour;
                GRANT SELECT ON TABLE prices TO SHARE flour;
                GRANT SELECT ON VIEW yours TO SHARE flour;
                GRANT SELECT ON DYNAMIC TABLE totals TO SHARE flour;""");
        assertFails(bakery, "CREATE DATABASE supplier FROM SHARE mill.flour", "does not exist or not authorized");
        mill.execute("ALTER SHARE flour ADD ACCOUNTS = firn.bakery");
        bakery.executeScript("CREATE DATABASE supplier FROM SHARE firn.mill.flour; USE DATABASE firn");
    }

    @AfterAll
    static void drop(Firn firn) {
        mill.close();
        bakery.close();
        Accounts.drop(firn, "mill");
        Accounts.drop(firn, "bakery");
    }

    @Test
    void accountsSeeNothingOfEachOther(Firn firn, @TempDir Path folder) {
        assertThat(rows(bakery, "SHOW DATABASES ->> SELECT \"name\", \"origin\" FROM $1 ORDER BY 1"))
                .containsExactly("FIRN|", "SUPPLIER|FIRN.MILL.FLOUR");
        assertThat(rows(bakery, "SHOW ACCOUNTS ->> SELECT \"account_name\" FROM $1"))
                .containsExactly("BAKERY");
        assertFails(bakery, "SELECT * FROM stock.public.sacks", "Database 'STOCK' does not exist");
        assertFails(bakery, "CREATE ACCOUNT more ADMIN_NAME = a ADMIN_PASSWORD = 'b'", "needs CREATE ACCOUNT");
        assertFails(bakery, "SHOW NODES", "needs MONITOR NODES");
        assertFails(bakery, "DROP ACCOUNT mill", "does not exist");
        assertFails(bakery, "DROP ACCOUNT bakery", "needs CREATE ACCOUNT");
        assertFails(bakery, "CREATE STAGE disk URL = '" + folder.toUri() + "'", "ACCESS HOST FILES");
        assertThat(rows(bakery, "SELECT query_text FROM snowflake.account_usage.query_history"))
                .noneMatch(text -> text.contains("brewery"));
        try (Connection first = firn.connect()) {
            assertFails(first, "USE DATABASE stock", "does not exist");
            assertFails(first, "CREATE DATABASE taken FROM SHARE mill.flour", "does not exist");
        }
    }

    @Test
    void aConsumerReadsWhatIsGrantedAndChangesNothing() {
        assertThat(rows(bakery, "SHOW SHARES ->> SELECT \"kind\", \"owner_account\", \"database_name\" FROM $1"))
                .containsExactly("INBOUND|FIRN.MILL|SUPPLIER");
        assertThat(
                        rows(
                                bakery,
                                "SELECT table_catalog, table_name FROM supplier.information_schema.tables WHERE table_name NOT IN ('LIVE', 'WHO')"))
                .containsExactlyInAnyOrder("SUPPLIER|PRICES", "SUPPLIER|TOTALS", "SUPPLIER|YOURS");
        assertFails(bakery, "SELECT * FROM supplier.public.costs", "'SUPPLIER.PUBLIC.COSTS' does not exist");
        for (String change : List.of(
                "INSERT INTO supplier.public.prices VALUES ('x', 1)",
                "DROP TABLE supplier.public.prices",
                "DROP SCHEMA supplier.public",
                "CREATE SCHEMA supplier.mine",
                "CREATE TEMPORARY TABLE supplier.public.mine (k INT)",
                "ALTER DYNAMIC TABLE supplier.public.totals REFRESH",
                "SELECT GET_DDL('VIEW', 'supplier.public.yours')")) {
            assertFails(bakery, change, "It is shared, and can only be read");
        }
        assertFails(bakery, "CREATE DATABASE taken CLONE supplier", "share");
        assertFails(bakery, "CREATE TABLE taken CLONE supplier.public.prices", "share");
        assertFails(bakery, "GRANT SELECT ON TABLE supplier.public.prices TO ROLE PUBLIC", "IMPORTED PRIVILEGES");
    }

    @Test
    void aConsumersQueryPullsATableOnTheConsumersWarehouse() {
        mill.executeScript("""
        CREATE WAREHOUSE idle INITIALLY_SUSPENDED = TRUE;
        CREATE TABLE bins (kilos INT);
        CREATE DYNAMIC TABLE halved TARGET_LAG = DOWNSTREAM AS SELECT 100 / kilos AS part FROM bins;
        CREATE DYNAMIC TABLE live TARGET_LAG = DOWNSTREAM REFRESH_ON_QUERY = TRUE AS SELECT part::INT AS part FROM halved;
        GRANT SELECT ON DYNAMIC TABLE live TO SHARE flour;
        ALTER WAREHOUSE idle SET AUTO_RESUME = FALSE;
        ALTER WAREHOUSE idle SUSPEND;
        USE WAREHOUSE compute_wh;
        INSERT INTO bins VALUES (50)""");
        assertFails(mill, "SELECT * FROM live", "IDLE");
        assertThat(rows(bakery, "SELECT * FROM supplier.public.live")).containsExactly("2");
        assertThat(rows(bakery, "SELECT * FROM snowflake.account_usage.dynamic_table_metering_history")
                        .toString())
                .doesNotContain("HALVED", "STOCK");

        mill.execute("INSERT INTO bins VALUES (0)");
        Result stale = bakery.execute("SELECT * FROM supplier.public.live");
        assertThat(stale.text()).containsExactly(List.of("2"));
        assertThat(stale.notices())
                .singleElement()
                .asString()
                .contains("last good version")
                .doesNotContain("zero");
    }

    @Test
    void aSharedTableRefreshesForItsProviderAlone() {
        bakery.execute(
                "CREATE DYNAMIC TABLE grains TARGET_LAG = '1000 days' AS SELECT grain FROM supplier.public.totals WHERE grain = 'millet'");
        mill.execute("INSERT INTO sacks VALUES ('millet', 5, 'brewery')");
        bakery.execute("ALTER DYNAMIC TABLE grains REFRESH");
        assertThat(rows(bakery, "SELECT * FROM grains")).isEmpty();
        mill.executeScript("ALTER DYNAMIC TABLE totals REFRESH; ALTER DYNAMIC TABLE totals SUSPEND");
        bakery.execute("ALTER DYNAMIC TABLE grains REFRESH");
        assertThat(rows(bakery, "SELECT * FROM grains")).containsExactly("millet");
    }

    @Test
    void otherRolesNeedImportedPrivileges() {
        bakery.execute("USE ROLE SYSADMIN");
        assertFails(bakery, "SELECT * FROM supplier.public.prices", "Database 'SUPPLIER' does not exist");
        bakery.executeScript("""
                USE ROLE ACCOUNTADMIN;
                GRANT IMPORTED PRIVILEGES ON DATABASE supplier TO ROLE SYSADMIN;
                USE ROLE SYSADMIN;
                SELECT * FROM supplier.public.prices;
                USE ROLE ACCOUNTADMIN""");
    }

    @Test
    void aSecureViewShowsNoOtherRowsEvenThroughAnError() {
        String probe =
                "SELECT grain FROM supplier.public.yours WHERE kilos = 25 AND IFF(grain = 'rye', '1', grain)::INT = 1";
        assertThat(rows(bakery, probe)).containsExactly("rye");
        bakery.execute("CREATE DYNAMIC TABLE probed TARGET_LAG = '1000 days' AS " + probe);
        mill.execute("INSERT INTO sacks VALUES ('barley', 25, 'brewery')");
        bakery.execute("ALTER DYNAMIC TABLE probed REFRESH");
        assertThat(rows(bakery, "SELECT * FROM probed")).containsExactly("rye");
        mill.executeScript(
                "CREATE SECURE VIEW who AS SELECT CURRENT_ROLE() IS NULL AS unknown; GRANT SELECT ON VIEW who TO SHARE flour");
        assertThat(rows(bakery, "SELECT * FROM supplier.public.who")).containsExactly("true");
        mill.execute("CREATE VIEW plain AS SELECT * FROM sacks");
        assertFails(mill, "GRANT SELECT ON VIEW plain TO SHARE flour", "SECURE views");
    }

    @Test
    void aConsumerBuildsOnASharedTableUntilTheShareIsWithdrawn() {
        bakery.execute("CREATE DYNAMIC TABLE dear TARGET_LAG = '1000 days' REFRESH_MODE = INCREMENTAL"
                + " AS SELECT grain FROM supplier.public.prices WHERE cents > 100");
        mill.execute("INSERT INTO prices VALUES ('spelt', 180), ('oat', 60)");
        bakery.execute("ALTER DYNAMIC TABLE dear REFRESH");
        assertThat(rows(bakery, "SELECT * FROM dear")).containsExactly("spelt");

        mill.execute("ALTER SHARE flour REMOVE ACCOUNTS = bakery");
        assertFails(bakery, "SELECT * FROM supplier.public.prices", "does not exist");
        assertFails(bakery, "ALTER DYNAMIC TABLE dear REFRESH", "does not exist");
        mill.execute("ALTER SHARE flour SET ACCOUNTS = bakery");
        bakery.execute("ALTER DYNAMIC TABLE dear REFRESH");
    }
}
