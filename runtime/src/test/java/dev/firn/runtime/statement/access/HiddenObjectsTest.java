package dev.firn.runtime.statement.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A role gets the same answers before and after objects that are hidden from it come to exist. */
@ExtendWith(SharedFirn.class)
class HiddenObjectsTest {
    private static final List<String> PROBES = """
            SELECT * FROM salaries
            SELECT * FROM salarie
            SELECT * FROM payroll
            SELECT * FROM closed.payroll
            SELECT * FROM close.payroll
            SELECT * FROM vault.public.x
            SELECT * FROM vaul.public.x
            SELECT * FROM vault.information_schema.tables
            SELECT bonus(1)
            SELECT bonu(1)
            SELECT ticket.NEXTVAL
            SELECT GET_DDL('TABLE', 'salaries')
            SELECT GET_DDL('SCHEMA', 'public')
            SELECT SYSTEM$STREAM_HAS_DATA('raises')
            EXPLAIN SELECT k, COUNT(*) FROM notices GROUP BY k
            INSERT INTO salaries VALUES (1)
            UPDATE salaries SET pay = 1
            TRUNCATE TABLE IF EXISTS salaries
            DESCRIBE TABLE salaries
            DESCRIBE SCHEMA public
            DROP TABLE salaries
            DROP VIEW salaries
            DROP TABLE IF EXISTS salaries
            ALTER TABLE salaries RENAME TO mine
            ALTER DYNAMIC TABLE averages REFRESH
            ALTER DYNAMIC TABLE IF EXISTS averages SUSPEND
            CREATE TABLE salaries (k INT)
            CREATE OR REPLACE TABLE salaries (k INT)
            CALL pay_out()
            EXECUTE TASK payday
            SHOW TASKS
            SELECT name FROM TABLE(information_schema.task_history())
            SELECT name FROM TABLE(information_schema.task_dependents(TASK_NAME => 'payday'))
            SELECT * FROM TABLE(information_schema.copy_history(TABLE_NAME => 'salaries'))
            SELECT * FROM TABLE(information_schema.dynamic_table_metering_history())
            UNDROP TABLE bonuses
            SHOW TABLES HISTORY
            LIST @contracts
            USE DATABASE vault
            USE WAREHOUSE vault_wh
            GRANT SELECT ON TABLE salaries TO ROLE outsider
            GRANT SELECT ON ALL DYNAMIC TABLES IN SCHEMA public TO ROLE outsider
            SHOW GRANTS ON TABLE salaries
            SHOW GRANTS TO ROLE SYSADMIN
            SHOW GRANTS TO USER treasurer
            SHOW OBJECTS IN ACCOUNT
            SHOW COLUMNS IN ACCOUNT
            SHOW DATABASES
            SHOW SCHEMAS
            SHOW USERS
            SHOW DYNAMIC TABLES
            SHOW MATERIALIZED VIEWS
            SHOW STREAMS
            SHOW PROCEDURES
            SHOW WAREHOUSES LIKE 'VAULT%'
            SELECT table_name FROM information_schema.tables
            SELECT table_name FROM information_schema.views
            SELECT name FROM TABLE(information_schema.dynamic_tables())
            SELECT name FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => 'averages'))
            SELECT name FROM TABLE(information_schema.dynamic_table_graph_history())
            SELECT query_text FROM TABLE(information_schema.query_history(RESULT_LIMIT => 1000)) WHERE user_name <> 'GUEST'
            """.lines().toList();

    @Test
    void aHiddenObjectIsAMissingOne(Firn firn) {
        try (Connection admin = TestAccess.connect(firn, Accounts.create(firn, "hiding"))) {
            admin.executeScript("""
                    CREATE ROLE outsider;
                    CREATE USER guest PASSWORD = 'let me in' DEFAULT_ROLE = outsider;
                    GRANT ROLE outsider TO USER guest;
                    CREATE TABLE notices (k INT);
                    GRANT USAGE ON DATABASE firn TO ROLE outsider;
                    GRANT USAGE ON SCHEMA public TO ROLE outsider;
                    GRANT USAGE ON WAREHOUSE compute_wh TO ROLE outsider;
                    GRANT SELECT ON TABLE notices TO ROLE outsider;""");
            try (Connection guest = TestAccess.connect(
                    firn, TestAccess.instance(firn).logins().authenticate("hiding", "guest", "let me in"))) {
                List<String> before = answers(guest);
                admin.executeScript("""
                        CREATE TABLE salaries (pay INT);
                        GRANT SELECT ON TABLE salaries TO ROLE SYSADMIN;
                        CREATE DYNAMIC TABLE averages AS SELECT AVG(pay) AS pay FROM salaries;
                        CREATE MATERIALIZED VIEW counted AS SELECT k, COUNT(*) AS n FROM notices GROUP BY k;
                        CREATE STREAM raises ON TABLE salaries;
                        CREATE FUNCTION bonus(x INT) RETURNS INT AS 'x * 2';
                        CREATE PROCEDURE pay_out() RETURNS INT LANGUAGE SQL AS 'BEGIN RETURN 1; END';
                        CREATE SEQUENCE ticket;
                        CREATE TABLE bonuses (k INT);
                        DROP TABLE bonuses;
                        CREATE TASK payday SCHEDULE = '1440 MINUTES' AS SELECT 1;
                        ALTER TASK payday RESUME;
                        CREATE STAGE contracts;
                        CREATE USER treasurer;
                        CREATE SCHEMA closed;
                        CREATE TABLE payroll (k INT);
                        GRANT SELECT ON TABLE payroll TO ROLE outsider;
                        CREATE DATABASE vault;
                        CREATE WAREHOUSE vault_wh;""");
                assertThat(answers(guest)).containsExactlyElementsOf(before);
            }
        }
        Accounts.drop(firn, "hiding");
    }

    private static List<String> answers(Connection guest) {
        List<String> answers = new ArrayList<>();
        for (String probe : PROBES) {
            try {
                var result = guest.execute(probe);
                answers.add(probe + ": " + result.text() + result.notices());
            } catch (FirnException e) {
                assertThat(e.code()).as("%s: %s", probe, e.getMessage()).isNotIn("000603", "001003", "000002");
                answers.add(probe + ": " + e.code() + e.getMessage());
            }
        }
        return answers;
    }
}
