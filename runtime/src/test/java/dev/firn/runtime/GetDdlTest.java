package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.testkit.FirnTestKit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class GetDdlTest {
    @Test
    void aSchemasDdlMakesTheSameSchemaAgain(Firn firn) {
        try (Connection first = SharedFirn.isolated(firn);
                Connection second = SharedFirn.isolated(firn)) {
            first.executeScript("""
                    CREATE SCHEMA "the shed" DATA_RETENTION_TIME_IN_DAYS = 3 COMMENT = 'it''s \\\\ dark';
                    CREATE SEQUENCE tags START = -5 INCREMENT = 2;
                    CREATE TABLE tools (id INT AUTOINCREMENT PRIMARY KEY, "order" INT DEFAULT tags.NEXTVAL, "SELECT" DATE,
                      name VARCHAR(9) NOT NULL UNIQUE COMMENT 'short') CLUSTER BY (LOWER(name)) COMMENT = 'sharp';
                    CREATE FUNCTION shout(word VARCHAR, mark VARCHAR DEFAULT '!') RETURNS VARCHAR AS $$ word || mark || '' $$;
                    CREATE VIEW loud (word COMMENT 'said') AS SELECT shout(name) FROM tools -- a last remark
                    ;
                    CREATE DYNAMIC TABLE tally (n NUMBER(9,1)) TARGET_LAG = DOWNSTREAM REFRESH_ON_QUERY = TRUE CLUSTER BY (n)
                      AS SELECT COUNT(*) FROM loud;
                    """);
            String query = "SELECT GET_DDL('SCHEMA', '\"the shed\"')";
            String ddl = first.execute(query).rows().get(0).text(0);

            second.executeScript(ddl);

            assertThat(second.execute(query).rows().get(0).text(0)).isEqualTo(ddl);
            second.execute("INSERT INTO tools (name) VALUES ('awl')");
            assertThat(second.execute("SELECT id, \"order\", word, n FROM tools, loud, tally")
                            .text())
                    .hasToString("[[1, -5, awl!, 1.0]]");
        }
    }

    @Test
    void objectsCreatedInOneInstantComeInTheOrderOfTheirCreation() {
        try (FirnTestKit kit = FirnTestKit.start()) {
            kit.run("CREATE TABLE z (n INT); CREATE VIEW m AS SELECT n FROM z; CREATE VIEW a AS SELECT n FROM m");
            assertThat(kit.firn()
                            .connect()
                            .execute("SELECT GET_DDL('SCHEMA', 'public')")
                            .rows()
                            .get(0)
                            .text(0))
                    .containsSubsequence("PUBLIC.Z", "PUBLIC.M", "PUBLIC.A");
        }
    }
}
