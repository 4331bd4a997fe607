package dev.firn.runtime.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ColumnsTest {
    private record Load(long micros, double seconds) {}

    private record File(String name, @Nullable Load load) {}

    private final Columns<File> columns = new Columns<File>()
            .text("file name", File::name)
            .integer("length", file -> file.name().length())
            .time("loaded", File::load, Load::micros)
            .from(File::load, new Columns<Load>().seconds("took", Load::seconds));

    @Test
    void anAnswerWithoutRowsHasItsColumns() {
        assertThat(columns.rows(List.of()).columns())
                .containsExactly(
                        Field.of(1, "file name", SqlType.TEXT),
                        Field.of(2, "length", SqlType.INTEGER),
                        Field.of(3, "loaded", SqlType.TIMESTAMP_LTZ),
                        Field.of(4, "took", SqlType.number(38, 3)));
    }

    @Test
    void valuesTakeTheirColumnsTypesAndAMissingPartIsNull() {
        assertThat(columns.rows(List.of(new File("a", new Load(2_000_000, 0.0125)), new File("bc", null)))
                        .values())
                .containsExactly(
                        List.of("a", BigDecimal.ONE, Instant.ofEpochSecond(2), new BigDecimal("0.013")),
                        Arrays.asList("bc", BigDecimal.valueOf(2), null, null));
    }
}
