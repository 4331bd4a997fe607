package dev.firn.persistence.migration;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredType;
import dev.firn.planner.type.Micros;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a small INSERT in format 1, which lay in their commit as text.
 *
 * @param types of the fields, as the executor spells them
 */
record CarriedText(List<Integer> fields, List<String> types, List<List<@Nullable String>> rows) {
    RowBatch batch() {
        Map<Integer, StoredType> stored = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            stored.put(fields.get(i), OldFile.type(types.get(i)));
        }
        BatchBuilder batch = new BatchBuilder(BatchSchema.of(stored));
        for (int i = 0; i < fields.size(); i++) {
            StoredType type = requireNonNull(stored.get(fields.get(i)));
            for (List<@Nullable String> row : rows) {
                String cell = row.get(i);
                batch.add(fields.get(i), cell == null ? null : value(cell, type));
            }
        }
        return batch.build();
    }

    private static Object value(String text, StoredType type) {
        return switch (type.kind()) {
            case INT64, DECIMAL18, DECIMAL38 -> new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
            case FLOAT64 -> Double.valueOf(text);
            case TEXT -> text;
            case BOOLEAN -> Boolean.valueOf(text);
            case BINARY -> HexFormat.of().parseHex(text);
            case DATE -> LocalDate.ofEpochDay(Long.parseLong(text));
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP -> Micros.toInstant(Long.parseLong(text));
            case ZONED -> {
                int blank = text.indexOf(' ');
                yield Micros.toInstant(Long.parseLong(text.substring(0, blank)))
                        .atOffset(ZoneOffset.ofTotalSeconds(60 * Integer.parseInt(text.substring(blank + 1))));
            }
        };
    }
}
