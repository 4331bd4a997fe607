package dev.firn.persistence.load.read;

import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.text.FlatJson;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * JSON files that DuckDB's own reader will match to columns exactly as {@link JsonFiles} does, and several times faster.
 *
 * @param sources for each column, the key that fills it
 */
record DirectJson(Compression compression, List<Optional<Key>> sources) {
    private static final int LONG_DIGITS = 18;

    /** DuckDB reads a fraction as a double, which holds this many digits exactly. */
    private static final int DOUBLE_DIGITS = 15;

    /** Names of the reader's own columns. */
    private static final Set<String> RESERVED = Set.of("filename", "file_index");

    /** A key, with the type that holds all its values. */
    record Key(String name, SqlType type) {}

    /** Reads the file once, and tells the listener its count if the executor can do the rest. */
    static Optional<DirectJson> survey(ReadPass reading, int file) throws IOException {
        FileFormat format = reading.format();
        if (!(reading.shape() instanceof FieldSelection.ByName named)
                || format.options().flag(FileFormat.TRIM_SPACE)
                || !TextFile.suitsExecutor(reading, file)) {
            return Optional.empty();
        }
        try (FlatJson flat = new FlatJson(TextFile.open(reading, file))) {
            Optional<List<Optional<Key>>> sources = flat.survey() ? sources(flat.members(), named) : Optional.empty();
            if (sources.isEmpty()) {
                return Optional.empty();
            }
            reading.listener().counted(file, flat.lines());
            return Optional.of(new DirectJson(TextFile.compression(reading, file), sources.get()));
        }
    }

    private static Optional<List<Optional<Key>>> sources(List<FlatJson.Member> members, FieldSelection.ByName named) {
        List<Optional<Key>> sources = new ArrayList<>(Collections.nCopies(named.width(), Optional.empty()));
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(RESERVED);
        for (FlatJson.Member member : members) {
            if (!taken.add(member.name())) {
                return Optional.empty();
            }
            int place = named.place(member.name());
            if (place >= 0) {
                Optional<SqlType> type =
                        typeOf(member, named.columns().get(place).type());
                if (type.isEmpty()) {
                    return Optional.empty();
                }
                sources.set(place, Optional.of(new Key(member.name(), type.get())));
            }
        }
        return sources.stream().anyMatch(Optional::isPresent) ? Optional.of(sources) : Optional.empty();
    }

    /** Nothing where a cast of the value could differ from a cast of its spelling. */
    private static Optional<SqlType> typeOf(FlatJson.Member member, SqlType column) {
        if (column.holdsJson()) {
            return Optional.empty();
        }
        if (member.holdsOnly(FlatJson.Kind.TEXT)) {
            return Optional.of(SqlType.TEXT);
        }
        int digits = member.scale() == 0 ? LONG_DIGITS : DOUBLE_DIGITS;
        boolean numbers = member.holdsOnly(FlatJson.Kind.NUMBER);
        return switch (column.kind()) {
            case BOOLEAN -> Optional.of(column).filter(type -> member.holdsOnly(FlatJson.Kind.BOOLEAN));
            case FLOAT -> Optional.of(column).filter(type -> numbers);
            case NUMBER ->
                numbers && member.precision() <= digits
                        ? Optional.of(SqlType.number(digits, member.scale()))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    Records records(ReadPass reading, List<Integer> files) {
        List<String> columns = new ArrayList<>();
        List<String> aliases = new ArrayList<>();
        List<String> values = new ArrayList<>(List.of(ReadPass.fileNumber(files), "NULL::BIGINT", "NULL::BIGINT"));
        for (Optional<Key> source : sources) {
            String alias = "c" + aliases.size();
            source.ifPresent(key -> {
                columns.add(Sql.text(key.name()) + ": " + Sql.text(Width.NARROW.physical(key.type())));
                aliases.add(alias);
            });
            values.add(source.map(key -> key.type().is(SqlType.Kind.TEXT) ? reading.withNulls(alias) : alias)
                    .orElse("NULL::VARCHAR"));
        }
        String from = "read_json(" + Lists.map(files, reading::reachable)
                + ", format = 'newline_delimited', records = true, columns = {"
                + String.join(", ", columns) + "}, compression = '"
                + (compression == Compression.NONE
                        ? "uncompressed"
                        : compression.name().toLowerCase(Locale.ROOT))
                + "', hive_partitioning = false) AS j(" + String.join(", ", aliases) + ")";
        return Records.select(
                values, from, Lists.map(sources, source -> source.map(Key::type).orElse(SqlType.TEXT)));
    }
}
