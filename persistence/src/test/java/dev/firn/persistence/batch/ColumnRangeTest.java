package dev.firn.persistence.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnRangeTest {
    private static final int ROWS = 10;

    @Test
    void numbersAreComparedAsNumbers() {
        assertThat(across(range("9", "10", 1), range("-20", "-3", 2))).isEqualTo(range("-20", "10", 3));
    }

    @Test
    void aFileOfNullsDoesNotWidenTheRange() {
        assertThat(across(range(null, null, ROWS), range("4", "5", 0))).isEqualTo(range("4", "5", ROWS));
    }

    @Test
    void whatOneFileDoesNotKnowIsUnknownOfAll() {
        assertThat(across(range("1", null, 0), range("4", "5", 0))).isEqualTo(range(null, null, 0));
        assertThat(across(range("1", "2", -1), range("4", "5", 3))).isEqualTo(range("1", "5", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "INT64, -5, 9223372036854775807",
        "DECIMAL18.2, -0.50, 7.00",
        "DECIMAL38, 1, 99999999999999999999999999999999999999",
        "TEXT, 1, é",
        "DATE, 0001-01-01, 2024-02-29",
        "TIME, 00:00:00, 23:59:59.999999",
        "TIMESTAMP, 1969-12-31 23:59:59.5, 9999-12-31 00:00:00"
    })
    void boundsAreStoredAsValuesAndComeBackAsTheyWere(String stored, String min, String max) {
        StoredType type = StoredType.parse(stored);
        SqlType sql = type.sqlType();

        ColumnRange read =
                StoredCbor.decode(StoredCbor.encode(ColumnRange.parse(type, min, max, 0)), ColumnRange.class);

        assertThat(read.bounds(sql))
                .contains(new ColumnRange.Bounds(ValueOrder.parse(min, sql), ValueOrder.parse(max, sql)));
    }

    private static ColumnRange range(String min, String max, long nulls) {
        return ColumnRange.parse(StoredType.INT64, min, max, nulls);
    }

    private static ColumnRange across(ColumnRange one, ColumnRange other) {
        return one.plus(ROWS, other, ROWS);
    }
}
