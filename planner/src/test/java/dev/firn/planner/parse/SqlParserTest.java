package dev.firn.planner.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeParser;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Transfer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.atn.ATN;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlParserTest {
    private static Create create(String sql) {
        return (Create) SqlParser.statement(sql);
    }

    @Test
    void keepsTheTextOfQueriesDefaultsAndClusteringKeys() {
        Create create =
                create("create or replace transient table t cluster by (a, b % 2) (a int default (1 + 2) not null,"
                        + " b int) comment = \"two  words\" as (select 1 /* one */, 2) -- end");
        Create.Table table = (Create.Table) create.body();
        assertThat(create.mode()).isEqualTo(Create.Mode.OR_REPLACE);
        assertThat(create.lifetime()).isEqualTo(Create.Lifetime.TRANSIENT);
        assertThat(create.options().get(0).text()).isEqualTo("two  words");
        assertThat(table.query().sql()).isEqualTo("(select 1 /* one */, 2)");
        assertThat(table.clusterBy()).extracting(Excerpt::sql).containsExactly("a", "b % 2");
        assertThat(table.columns().get(0).defaultValue().sql()).isEqualTo("(1 + 2)");
        assertThat(table.columns()).extracting(ColumnDefinition::nullable).containsExactly(false, true);
    }

    @Test
    void storedTextHoldsTheValuesOfItsVariables() {
        Create create = (Create) SqlParser.statement(
                SqlText.of("CREATE DYNAMIC TABLE d (n COMMENT 'c') WAREHOUSE = $w AS SELECT 1 FROM IDENTIFIER($w)"),
                name -> Optional.of("raw.\"it's\""));
        assertThat(((Create.DynamicTable) create.body()).query().sql())
                .isEqualTo("SELECT 1 FROM IDENTIFIER('raw.\"it''s\"')");
        assertThat(create(create.text()).options().get(0).text()).isEqualTo("raw.\"it's\"");
    }

    @Test
    void readsKeysAndIdentities() {
        Create.Table table =
                (Create.Table) create("CREATE TABLE t (id INT AUTOINCREMENT START 5 INCREMENT -2, u INT UNIQUE,"
                                + " r INT REFERENCES o (id), i INT IDENTITY(3, 4), CONSTRAINT k PRIMARY KEY (id) RELY)")
                        .body();
        assertThat(table.keys())
                .extracting(Key::kind)
                .containsExactly(Key.Kind.UNIQUE, Key.Kind.FOREIGN, Key.Kind.PRIMARY);
        assertThat(table.columns().get(0).nullable()).isFalse();
        assertThat(table.columns())
                .extracting(ColumnDefinition::identity)
                .containsExactly(new Create.Sequence(5, -2), null, null, new Create.Sequence(3, 4));
    }

    @Test
    void readsLocationsAndNestedOptions() {
        Transfer.CopyIntoTable copy = (Transfer.CopyIntoTable)
                SqlParser.statement(
                        "COPY INTO t FROM (SELECT $1, f.$7:a FROM"
                                + " @db..\"In\"/2026/x.csv f) FILE_FORMAT = (TYPE = csv, NULL_IF = ('', '\\\\N') FIELD_DELIMITER = '\\x7c')");
        assertThat(copy.from().name().parts()).containsExactly("DB", "PUBLIC", "In");
        assertThat(copy.from().path()).isEqualTo("2026/x.csv");
        assertThat(copy.width()).isEqualTo(7);
        assertThat(((Option.Nested) copy.options().get(0).value()).options())
                .extracting(Option::texts)
                .containsExactly(List.of("CSV"), List.of("", "\\N"), List.of("|"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ALTER DYNAMIC TABLE a, s.b REFRESH COPY SESSION                     | Refresh[ifExists=false, names=[A, S.B]]
            ALTER DYNAMIC TABLE IF EXISTS a VERIFY                              | action=VERIFY
            ALTER DYNAMIC TABLE a SET LAG = DOWNSTREAM, COMMENT = 'x'           | name=COMMENT
            ALTER DYNAMIC TABLE a ADD SEARCH OPTIMIZATION ON EQUALITY(x)        | add=true
            ALTER DYNAMIC TABLE a UNSET IMMUTABLE WHERE, COMMENT                | names=["FROZEN WHERE", COMMENT]
            ALTER WAREHOUSE RESUME IF SUSPENDED                                 | name=null
            ALTER WAREHOUSE w SUSPEND                                           | name=W
            ALTER TABLE t ADD COLUMN IF NOT EXISTS a INT, b TEXT DEFAULT 'x'    | ifNotExists=true
            ALTER TABLE t ADD PRIMARY KEY (a)                                   | clause=ADD PRIMARY KEY
            ALTER TABLE t DROP a, b                                             | DropColumns[columns=[A, B]
            ALTER TABLE t DROP CLUSTERING KEY                                   | ClusterBy[expressions=[]]
            ALTER TABLE t ALTER COLUMN a DROP NOT NULL, b SET DATA TYPE TEXT    | nullable=true], SetType[column=B
            ALTER TABLE t RENAME COLUMN a TO b                                  | RenameColumn[from=A, to=B]
            ALTER SESSION SET TIMEZONE = 'UTC' WEEK_START = 1                   | name=WEEK_START
            COMMENT ON COLUMN s.t.c IS 'x'                                      | SetComment[column=C, comment=x]
            CREATE WAREHOUSE w WITH WAREHOUSE_SIZE = 'X-SMALL' AUTO_SUSPEND = NULL | name=AUTO_SUSPEND
            CREATE OR ALTER DYNAMIC TABLE d REFRESH_MODE = FULL WITH TAG (a.b = 'c') AS SELECT 1 | mode=OR_ALTER
            CREATE LOCAL TEMP TABLE t LIKE u                                    | lifetime=TEMPORARY
            CREATE SEQUENCE s START WITH 3 INCREMENT BY 2 ORDER COMMENT = 'x'   | Sequence[start=3, increment=2]
            CREATE FUNCTION f(a DOUBLE PRECISION) RETURNS TABLE (b INT) AS $$q$$ | body=q
            CREATE SECURE VIEW v COPY GRANTS AS SELECT 1                        | name=COPY GRANTS
            DROP FUNCTION IF EXISTS f(INT, TEXT)                                | signature=[NUMBER(38,0), VARCHAR
            USE db.s                                                            | kind=SCHEMA
            USE SCHEMA IDENTIFIER('"a b".c')                                    | name="a b".C
            SHOW TERSE DYNAMIC TABLES LIKE 'a%' IN SCHEMA STARTS WITH 'A' LIMIT 2 | Scope[kind=SCHEMA, name=null], startsWith=A
            SHOW TABLES HISTORY IN db.s                                         | what=TABLES,
            SHOW TABLES ->> SELECT "name" FROM $1                               | RESULT_SCAN
            DESC FILE FORMAT f                                                  | kind=FILE_FORMAT
            START TRANSACTION NAME t                                            | BEGIN
            SET (a, b) = (1, 'x')                                               | names=[A, B]
            TRUNCATE IF EXISTS t                                                | ifExists=true
            COPY INTO @%t/out FROM t HEADER                                     | kind=TABLE, name=T, path=out
            COPY INTO t FROM 'file:///a b/'                                     | kind=URL
            PUT file:///a/*.csv @~ OVERWRITE = TRUE                             | source=file:///a/*.csv
            EXPLAIN DYNAMIC TABLE d                                             | ExplainDynamicTable
            """)
    void parses(String sql, String part) {
        assertThat(SqlParser.statement(sql).toString()).contains(part);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELEC 1                                  | column 1: Syntax error: unexpected 'SELEC'. Did you mean SELECT
            SELECT a FORM t                          | Did you mean FROM for 'FORM'?
            SELECT a FROM t WHRE a = 1               | Did you mean WHERE
            CREATE TABEL t (a INT)                   | Did you mean TABLE
            SELECT a FROM t GROUP a                  | Expected 'BY'
            SELECT (1 + 2                            | unexpected end of the statement
            SELECT 1 +                               | Expected an expression
            SELECT 'abc                              | column 8: Syntax error: this string has no closing quote
            SELECT $$abc                             | no closing $$
            SELECT 1 /* abc                          | no closing */
            CREATE TABLE t (order INT)               | ORDER needs double quotes
            CREATE TABLE t (a)                       | Column A needs a type
            CREATE OR REPLACE TABLE IF NOT EXISTS t (a INT) | exclude each other
            CREATE DYNAMIC TABLE d LAG = '1 day'     | needs AS and a query
            CREATE STAGE s URL = 'a' URL = 'b'       | URL is given twice
            GRANT DATABASE ROLE r TO USER u          | GRANT DATABASE ROLE is not supported
            USE SECONDARY ROLES a, b                 | secondary roles is not supported
            CREATE TABLE t (a TEXT COLLATE 'en')     | COLLATE is not supported
            CREATE FUNCTION f() RETURNS INT LANGUAGE PYTHON AS 'x' | LANGUAGE PYTHON is not supported
            SELECT * FROM a, b WHERE a.k = b.k (+)   | (+) is not supported by Firn. Use LEFT JOIN
            """)
    void refuses(String sql, String message) {
        assertThatThrownBy(() -> SqlParser.statement(sql))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(message);
    }

    @Test
    void placesCountFromTheStartOfTheScript() {
        assertThatThrownBy(() ->
                        SqlParser.statement(new SqlText("SELECT )", new Position(7, 5)), SqlParser.Variables.NONE))
                .hasMessageContaining("line 7, column 12");
        assertThatThrownBy(() ->
                        SqlParser.statement(new SqlText("SELECT\n )", new Position(7, 5)), SqlParser.Variables.NONE))
                .hasMessageContaining("line 8, column 2");
    }

    @Test
    void everyKeywordCanFollowADot() {
        ATN grammar = SnowflakeParser._ATN;
        assertThat(IntStream.rangeClosed(1, grammar.maxTokenType)
                        .filter(type -> !grammar.nextTokens(grammar.ruleToStartState[SnowflakeParser.RULE_anyWord])
                                .contains(type))
                        .mapToObj(SnowflakeParser.VOCABULARY::getDisplayName))
                .noneMatch(name -> name.matches("'\\w+'"));
    }
}
