package dev.firn.planner.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.Position;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementSplitterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'a;b'",
                "SELECT 'it''s;'",
                "SELECT 'a\\';'",
                "SELECT 'a\\\\'",
                "SELECT \"a;\"\"b\"",
                "SELECT $$;'$;$$",
                "SELECT a$$b",
                "SELECT 1 -- don't;\n+ 2",
                "SELECT 1 // ;\n+ 2",
                "SELECT /*/;*/ 1",
                "SELECT 4 - -1 / 2",
                "BEGIN",
                "begin /* ; */ transaction",
                "BEGIN NAME t1",
                "BEGIN name := 1; END",
                "SELECT 1 AS begin, CASE WHEN a THEN b END",
                "DECLARE a INT; c CURSOR FOR SELECT 1; BEGIN -- ;\n BEGIN; LIST @s; COMMIT; BEGIN NULL; END; END",
                "BEGIN IF (CASE WHEN a THEN loop END) THEN LOOP BREAK; END LOOP; ELSE SELECT end FROM t; END IF; END",
                "BEGIN CASE x WHEN 1 THEN REPEAT x := 'end;'; UNTIL (x) END REPEAT; END; EXCEPTION WHEN e THEN BEGIN RAISE; END; END",
                "BEGIN FOR i IN 1 TO r.do LOOP WHILE (a) DO NULL; END WHILE; END LOOP; END",
                "CREATE OR REPLACE PROCEDURE p() RETURNS INT EXECUTE AS CALLER AS DECLARE a INT; BEGIN NULL; END",
                "CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN NULL; END $$",
                "CREATE TASK t WHEN CAST(a AS INT) > 1 AS BEGIN NULL; END",
                "CREATE TASK t AS SELECT 1 AS begin FROM u",
                "CREATE ALERT a IF (EXISTS (SELECT CASE WHEN a THEN b END)) THEN BEGIN NULL; END",
                "ALTER TASK t MODIFY AS BEGIN NULL; END",
                "PUT file:///data/*.csv @s",
                "LIST @s/a//b--c",
                "LIST @\"my stage;\"/x"
            })
    void endsOnlyAtASemicolonOutsideQuotesAndComments(String sql) {
        assertThat(StatementSplitter.split(sql + ";SELECT 2"))
                .extracting(SqlText::sql)
                .containsExactly(sql, "SELECT 2");
    }

    @Test
    void dropsWhatStandsBetweenStatementsAndKeepsTheirPlaces() {
        assertThat(StatementSplitter.split("\uFEFF-- one\r\n  SELECT 1;; /* two */ SELECT\n2 ;\n-- the end"))
                .containsExactly(
                        new SqlText("SELECT 1", new Position(2, 3)), new SqlText("SELECT\n2", new Position(2, 24)));
    }

    @Test
    void readsNothingPastTheSemicolon() throws IOException {
        StringReader input = new StringReader("SELECT 1;x");
        assertThat(new StatementSplitter(input).next()).map(SqlText::sql).contains("SELECT 1");
        assertThat(input.read()).isEqualTo('x');
    }

    @Test
    void tellsAShellWhetherToAskForMore() {
        assertThat(List.of("", "SELECT 1;", "SELECT 1; -- done")).allMatch(StatementSplitter::isComplete);
        assertThat(List.of("SELECT 1", "SELECT ';", "/* ;", "SELECT 1; S")).noneMatch(StatementSplitter::isComplete);
    }

    @Test
    void aStatementPastTheLimitIsRefusedAndTheNextStillFound() {
        List<SqlText> statements =
                StatementSplitter.split("SELECT 1" + " ".repeat(SqlParser.MAX_LENGTH) + "+ 1; SELECT 2");
        assertThat(statements).hasSize(2);
        assertThatThrownBy(() -> SqlParser.statement(statements.get(0), SqlParser.Variables.NONE))
                .hasMessageContaining("longer than the limit");
    }
}
