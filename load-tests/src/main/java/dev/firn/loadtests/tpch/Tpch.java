package dev.firn.loadtests.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.parse.StatementSplitter;
import dev.firn.planner.plan.Lists;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** TPC-H's tables in Firn, and its 22 queries as the generator's library spells them. */
public final class Tpch {
    public static final List<Integer> ALL = IntStream.rangeClosed(1, 22).boxed().toList();

    private final TemporaryFirn firn;
    private final double scale;

    /** Order keys lie above this, and at or below {@link #highest}. */
    private long lowest;

    private long highest;

    /** Generates and loads the tables. */
    public Tpch(TemporaryFirn firn, double scale) {
        this.firn = firn;
        this.scale = scale;
        TpchTable.getTables().forEach(this::load);
        highest = firn.numbers("SELECT MAX(o_orderkey) FROM orders").get(0).longValueExact();
        ALL.stream().flatMap(number -> views(number).stream()).forEach(firn::run);
    }

    public static String query(int number) {
        List<String> statements = statements(number);
        return statements.get(statements.size() - 1);
    }

    static boolean readsOrders(int number) {
        return String.join(" ", statements(number)).matches("(?s).*(orders|lineitem).*");
    }

    static List<String> views(int number) {
        List<String> statements = statements(number);
        return statements.subList(0, statements.size() - 1);
    }

    private static List<String> statements(int number) {
        try {
            String text = Resources.toString(Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8);
            // In Snowflake's dialect a bare DECIMAL has no fraction.
            return Lists.map(StatementSplitter.split(text.replaceAll("decimal '([0-9.]+)'", "$1")), SqlText::sql);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void createDynamicTable(String name, int number, String mode) {
        int width;
        try (dev.firn.runtime.Connection connection = firn.firn().connect()) {
            width = connection.describe(query(number)).columns().size();
        }
        String columns = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        firn.run("CREATE DYNAMIC TABLE " + name + " (" + columns + ") TARGET_LAG = DOWNSTREAM REFRESH_MODE = " + mode
                + " AS\n" + query(number));
    }

    /** Deletes the oldest so many percent of the orders with their lines, and inserts as many: later ones under new keys. */
    void turnOver(double percent) {
        long span = Math.max(1, Math.round((highest - lowest) * percent / 100));
        for (String table : List.of("orders", "lineitem")) {
            String key = table.charAt(0) + "_orderkey";
            firn.run(String.format(
                    Locale.ROOT,
                    "INSERT INTO %1$s SELECT %2$s + %3$d, * EXCLUDE (%2$s) FROM %1$s WHERE %2$s > %4$d AND %2$s <= %5$d",
                    table,
                    key,
                    highest - lowest - span,
                    lowest + span,
                    lowest + 2 * span));
            firn.run("DELETE FROM " + table + " WHERE " + key + " <= " + (lowest + span));
        }
        lowest += span;
        highest += span;
    }

    private <E extends TpchEntity> void load(TpchTable<E> table) {
        String name = table.getTableName();
        int parts = table == TpchTable.NATION || table == TpchTable.REGION ? 1 : (int) Math.ceil(scale * 2);
        firn.run("CREATE TABLE " + name + " (" + String.join(", ", Lists.map(table.getColumns(), Tpch::declaration))
                + ")");
        IntStream.rangeClosed(1, parts).parallel().forEach(part -> write(table, part, parts));
        firn.run("COPY INTO " + name + " FROM @files/" + name
                + "-part FILE_FORMAT = (FIELD_DELIMITER = '|') PURGE = TRUE");
    }

    private <E extends TpchEntity> void write(TpchTable<E> table, int part, int parts) {
        Path file = firn.files().resolve(String.format(Locale.ROOT, "%s-part%04d", table.getTableName(), part));
        try (Writer out = Files.newBufferedWriter(file)) {
            for (E row : table.createGenerator(scale, part, parts)) {
                String line = row.toLine();
                out.append(line, 0, line.length() - 1).append('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String declaration(TpchColumn<?> column) {
        return column.getColumnName()
                + switch (column.getType().getBase()) {
                    case IDENTIFIER, INTEGER -> " INT";
                    case DOUBLE -> " NUMBER(12, 2)";
                    case DATE -> " DATE";
                    case VARCHAR -> " VARCHAR";
                };
    }
}
