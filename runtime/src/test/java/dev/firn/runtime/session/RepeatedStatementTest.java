package dev.firn.runtime.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RepeatedStatementTest {
    private final RepeatedStatement statements = new RepeatedStatement();

    private SqlParser.Parsed parse(String sql, String firstValue) {
        return statements.parse(SqlText.of(sql), name -> Optional.of(firstValue));
    }

    @Test
    void newValuesNeedNoNewParse() {
        String insert = "INSERT INTO scans VALUES (?)";
        assertThat(parse(insert, "north")).isSameAs(parse(insert, "south"));
    }

    @Test
    void aValueThatNamesAnObjectDoes() {
        String insert = "INSERT INTO IDENTIFIER(?) VALUES (?)";
        assertThat(parse(insert, "north").toString()).contains("NORTH");
        assertThat(parse(insert, "south").toString()).contains("SOUTH");
    }
}
