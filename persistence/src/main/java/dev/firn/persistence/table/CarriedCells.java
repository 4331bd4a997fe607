package dev.firn.persistence.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.version.CarriedRows;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carried rows on their way from Java values to text, and from text into the executor. The texts are a stored format. */
final class CarriedCells {
    private static final int NARROW_DIGITS = 18;

    private CarriedCells() {}

    /** Rows of the Java values that {@link SqlType.Kind} names, each with a value for every field. */
    static CarriedRows encode(List<Field> fields, List<List<@Nullable Object>> rows) {
        List<Integer> ids = new ArrayList<>(Lists.map(fields, Field::id));
        List<String> types = new ArrayList<>();
        List<Integer> withNanos = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            int column = i;
            types.add(width(rows, i).physical(fields.get(i).type()));
            if (fields.get(i).type().holdsTimeOfDay()
                    && rows.stream().anyMatch(row -> Nanos.of(row.get(column)) != 0)) {
                withNanos.add(i);
                ids.add(StoredTimes.nanosField(fields.get(i).id()));
            }
        }
        withNanos.forEach(column -> types.add(StoredTimes.NANOS_TYPE));
        List<List<@Nullable String>> texts = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable String> cells = new ArrayList<>(ids.size());
            row.forEach(value -> cells.add(value == null ? null : text(value)));
            for (int column : withNanos) {
                int nanos = Nanos.of(row.get(column));
                cells.add(nanos == 0 ? null : Integer.toString(nanos));
            }
            texts.add(cells);
        }
        return new CarriedRows(ids, types, texts);
    }

    private static Width width(List<List<@Nullable Object>> rows, int column) {
        for (List<@Nullable Object> row : rows) {
            if (row.get(column) instanceof BigDecimal number && number.precision() > NARROW_DIGITS) {
                return Width.WIDE;
            }
        }
        return Width.NARROW;
    }

    private static String text(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDate date) {
            return Long.toString(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return time.truncatedTo(ChronoUnit.MICROS).toString();
        } else if (value instanceof LocalDateTime local) {
            return text(local.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return Long.toString(Micros.of(instant));
        } else if (value instanceof OffsetDateTime zoned) {
            return text(zoned.toInstant()) + " " + zoned.getOffset().getTotalSeconds() / 60;
        }
        return value.toString();
    }

    /**
     * A relation with the position, the file and those of the fields that the files have.
     *
     * @param files that hold each of those fields as the same type
     */
    static String relation(List<DataFile> files, List<Integer> wanted) {
        DataFile sample = files.get(0);
        List<Integer> fields = wanted.stream()
                .flatMap(field -> field > 0 ? Stream.of(field, StoredTimes.nanosField(field)) : Stream.of(field))
                .filter(sample::stores)
                .distinct()
                .toList();
        // One string parses far faster than a literal for each cell.
        ArrayNode rows = JsonNodeFactory.instance.arrayNode();
        for (DataFile file : files) {
            CarriedRows carried = requireNonNull(file.carried());
            List<Integer> places = Lists.map(fields, carried.fields()::indexOf);
            long position = file.first();
            for (List<@Nullable String> row : carried.rows()) {
                ArrayNode cells = rows.addArray().add(Long.toString(position++)).add(Long.toString(file.first()));
                places.forEach(place -> cells.add(row.get(place)));
            }
        }
        List<String> items = new ArrayList<>(List.of(
                "CAST(r[1] AS BIGINT) AS " + Sql.field(Plan.Scan.POSITION),
                "CAST(r[2] AS BIGINT) AS " + Sql.field(Plan.Scan.FILE)));
        for (int field : fields) {
            String type = requireNonNull(sample.columns().get(field)).physical();
            items.add(value("r[" + (items.size() + 1) + "]", type) + " AS " + Sql.field(field));
        }
        return "(SELECT " + String.join(", ", items) + " FROM (SELECT unnest(from_json(" + Sql.text(rows.toString())
                + ", '[[\"VARCHAR\"]]')) AS r))";
    }

    private static String value(String cell, String type) {
        if (type.equals(Width.WIDE.physical(SqlType.TIMESTAMP_TZ))) {
            return "CASE WHEN " + cell + " IS NOT NULL THEN {'utc': "
                    + value("split_part(" + cell + ", ' ', 1)", "TIMESTAMP") + ", 'minutes': "
                    + value("split_part(" + cell + ", ' ', 2)", "INTEGER") + "} END";
        }
        return switch (type) {
            case "VARCHAR" -> cell;
            case "BLOB" -> "unhex(" + cell + ")";
            case "DATE" -> "(DATE '1970-01-01' + " + value(cell, "INTEGER") + ")";
            case "TIMESTAMP" -> "make_timestamp(" + value(cell, "BIGINT") + ")";
            default -> "CAST(" + cell + " AS " + type + ")";
        };
    }
}
