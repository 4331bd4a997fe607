package dev.firn.runtime.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.SharedFirn;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work in Java that would take many minutes, under a limit of one second. */
@ExtendWith(SharedFirn.class)
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongFunctionTest {
    private static void assertFails(Connection sql, String statement, String message) {
        assertThatThrownBy(() -> sql.execute(statement))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(message);
    }

    private static void assertTimesOut(Connection sql, String statement) {
        sql.execute("ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 1");
        assertFails(sql, statement, "cancelled after 1 s");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT MAX(ARRAY_GENERATE_RANGE(0, 1000000 + SEQ4())[0]) FROM TABLE(GENERATOR(ROWCOUNT => 100000))",
                "SELECT REGEXP_COUNT(REPEAT('a', 2000000), 'a.*b|a')",
                "SELECT REGEXP_COUNT(REPEAT('a', 9000), '(a{1000}){900}b|a')",
                "SELECT POSITION(REPEAT('a', 4000000) || 'b', REPEAT('a', 8000000), 2)",
                "SELECT TRY_TO_NUMBER('1' || SPACE(200) || 'x', '9_________')"
            })
    void aFunctionStopsAtTheTimeLimit(String query, Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            assertTimesOut(sql, query);
        }
    }

    @Test
    void soDoesARefresh(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.executeScript("""
                    CREATE TABLE lengths AS SELECT 20000 + SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000));
                    CREATE WAREHOUSE impatient STATEMENT_TIMEOUT_IN_SECONDS = 1""");
            assertFails(sql, """
                    CREATE DYNAMIC TABLE distances TARGET_LAG = DOWNSTREAM WAREHOUSE = impatient
                    AS SELECT EDITDISTANCE(REPEAT('a', n), REPEAT('b', n)) AS d FROM lengths""", "STATEMENT_TIMEOUT_IN_SECONDS");
            sql.execute("DROP WAREHOUSE impatient");
        }
    }

    @Test
    void soDoesAPatternForFiles(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            sql.executeScript("CREATE STAGE s; COPY INTO @s/" + "a".repeat(200) + " FROM (SELECT 1)");
            assertTimesOut(sql, "LIST @s PATTERN = '" + ".*".repeat(12) + "!'");
        }
    }

    @Test
    void whatWouldBeTooLargeIsRefusedAtOnce(Firn firn) {
        try (Connection sql = SharedFirn.isolated(firn)) {
            assertFails(sql, "SELECT REGEXP_COUNT('a', '((a{1000}){1000}){1000}')", "repetitions");

            assertFails(sql, "SELECT REGEXP_COUNT('a', REPEAT('a', 900000))", "too long");
            assertFails(sql, "SELECT TO_DATE('1', REPEAT('1', 3000000))", "too long");
            assertFails(sql, "SELECT ARRAY_TO_STRING(ARRAY_GENERATE_RANGE(0, 9000), REPEAT('a', 900000))", "too long");
            assertFails(sql, "SELECT REGEXP_REPLACE(REPEAT('a', 90000), 'a+', REPEAT('\\\\0', 90000))", "too long");
            assertThat(sql.execute("SELECT REGEXP_COUNT('aa{1000}', '([a{1000}]){1000}|\\\\x{1000}{1000}')")
                            .text())
                    .containsExactly(List.of("0"));
        }
    }
}
