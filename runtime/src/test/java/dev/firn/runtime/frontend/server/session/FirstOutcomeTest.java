package dev.firn.runtime.frontend.server.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.messaging.Cbor;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FirstOutcomeTest {
    private static byte[] stored(int format) {
        Map<String, String> column = Map.of("name", "N", "type", "NUMBER(9,2)");
        Map<String, Object> result = Map.of("type", 1, "columns", List.of(column), "cells", List.of(List.of("1.50")));
        return Cbor.encode(Map.of("format", format, "queryId", "q", "results", List.of(result)));
    }

    @Test
    void readsItsOwnFormat() {
        assertThat(FirstOutcome.decode(stored(1)).results()).singleElement().satisfies(result -> {
            assertThat(result.fields()).containsExactly(Field.of(1, "N", SqlType.number(9, 2)));
            assertThat(result.rows()).containsExactly(List.of(new BigDecimal("1.50")));
        });
    }

    @Test
    void refusesAnotherFormat() {
        assertThatThrownBy(() -> FirstOutcome.decode(stored(2)))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("request/2");
    }
}
