package dev.firn.loadtests.tpch;

import dev.firn.loadtests.bench.ComparisonBenchmark;
import dev.firn.loadtests.bench.PeerComparison;
import dev.firn.loadtests.bench.TemporaryFirn;
import dev.firn.loadtests.bench.Timing;
import dev.firn.loadtests.peer.DuckDbPeer;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The TPC-H queries as plain SELECTs, beside DuckDB on Parquet files of the same rows. */
@Command(
        name = "queries",
        description = "Runs the TPC-H queries beside plain DuckDB on Parquet, before and after many small commits.")
public final class QueryBenchmark extends ComparisonBenchmark {
    @Option(names = "--scale", description = "The scale factor; 1 is six million lines.")
    private double scale = 1;

    @Option(names = "--commits", description = "Small inserts and deletes before the second pass.")
    private int commits = 1000;

    @Option(names = "--runs", description = "Runs of each query, of which the median counts.")
    private int runs = 3;

    @Override
    protected void run() throws SQLException, IOException {
        try (TemporaryFirn firn = new TemporaryFirn();
                DuckDbPeer duckDb = new DuckDbPeer(firn.files())) {
            System.err.println("Generating and loading...");
            Tpch tpch = new Tpch(firn, scale);
            compare(firn, duckDb, "as loaded");
            for (int done = 0; done < commits; done += 4) {
                tpch.turnOver(0.002);
            }
            compare(firn, duckDb, "after " + commits + " commits");
        }
    }

    private void compare(TemporaryFirn firn, DuckDbPeer duckDb, String when) throws SQLException, IOException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            hand(firn, duckDb, table.getTableName());
        }
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        for (int number : Tpch.ALL) {
            for (String view : Tpch.views(number)) {
                duckDb.execute(view);
            }
            String query = Tpch.query(number);
            report.expect("the rows of Q" + number, roughly(firn.run(query)), roughly(duckDb.rows(query)));
            double firnMillis = Timing.median(runs, () -> firn.run(query));
            double duckDbMillis = Timing.median(runs, () -> duckDb.rows(query));
            ours.add(firnMillis);
            theirs.add(duckDbMillis);
            report.add(PeerComparison.ofTimes("Q" + number + ", " + when, "DuckDB", duckDbMillis, firnMillis));
        }
        report.add(PeerComparison.ofTimes(
                "Geometric mean, " + when, "DuckDB", Timing.geometricMean(theirs), Timing.geometricMean(ours)));
    }

    /** Gives DuckDB the table's rows in one file, with 64-bit integers as it would choose them. */
    private static void hand(TemporaryFirn firn, DuckDbPeer duckDb, String table) throws SQLException, IOException {
        firn.run("COPY INTO @files/unloaded FROM " + table
                + " FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE SINGLE = TRUE OVERWRITE = TRUE");
        List<String> items = Lists.map(
                firn.run("DESCRIBE TABLE " + table),
                column -> ("NUMBER(38,0)".equals(column.get(1)) ? column.get(0) + "::BIGINT AS " : "") + column.get(0));
        duckDb.write(
                table,
                "0",
                "SELECT " + String.join(", ", items) + " FROM read_parquet("
                        + Sql.text(firn.files().resolve("unloaded").toString()) + ")");
    }

    /** DuckDB divides in floating point, so numbers are compared to four digits, and ties in any order. */
    private static List<String> roughly(List<List<@Nullable String>> rows) {
        return rows.stream()
                .map(row -> Lists.map(
                                row,
                                cell -> cell != null && cell.matches("-?[0-9]+[.][0-9]+(E[0-9]+)?")
                                        ? new BigDecimal(cell)
                                                .round(new MathContext(4))
                                                .stripTrailingZeros()
                                                .toPlainString()
                                        : String.valueOf(cell))
                        .toString())
                .sorted()
                .toList();
    }
}
