package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.DataFile.Range;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RangesTest {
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

    private static Range range(String min, String max, long nulls) {
        return new Range("BIGINT", min, max, nulls);
    }

    private static Range across(Range... ranges) {
        List<DataFile> files =
                Lists.map(List.of(ranges), range -> new DataFile("f", ROWS, 1, 0, 0, Map.of(1, range), null));
        return Ranges.across(files, 1, SqlType.INTEGER);
    }
}
