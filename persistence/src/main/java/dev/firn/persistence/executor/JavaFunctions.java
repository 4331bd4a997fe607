package dev.firn.persistence.executor;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.KernelCall;
import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.print.Sql;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Gives DuckDB the functions that the planner writes in Java. There are three, however many kernels stand behind them. */
final class JavaFunctions {
    /** DuckDB reports a failure as the text of its stack trace, so this one is nothing but the user's error. */
    private static final class Raised extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Raised(SqlException error) {
            super(Sql.RAISED + error.code().name() + "|" + error.getMessage(), null, false, false);
        }

        @Override
        public void printStackTrace(PrintWriter out) {
            out.print(getMessage());
        }
    }

    private JavaFunctions() {}

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            function.withName(KernelCall.FUNCTION)
                    .withVarArgs(text)
                    .withReturnType(text)
                    .withVectorizedFunction(JavaFunctions::callKernel)
                    .register(connection);
        }
        for (ZoneShift shift : ZoneShift.values()) {
            try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
                function.withName(shift.function())
                        .withParameters(DuckDBColumnType.VARCHAR, DuckDBColumnType.BIGINT)
                        .withReturnType(DuckDBColumnType.BIGINT)
                        .withVectorizedFunction((in, out) -> shift(shift, in, out))
                        .register(connection);
            }
        }
    }

    private static void callKernel(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        if (in.rowCount() == 0) {
            return;
        }
        KernelCall call = new KernelCall(in.vector(0).getString(0));
        List<DuckDBReadableVector> columns =
                LongStream.range(1, in.columnCount()).mapToObj(in::vector).toList();
        List<@Nullable String> arguments = new ArrayList<>();
        @Nullable String[] results = new String[(int) in.rowCount()];
        try {
            for (int row = 0; row < results.length; row++) {
                arguments.clear();
                for (DuckDBReadableVector column : columns) {
                    arguments.add(column.isNull(row) ? null : column.getString(row));
                }
                results[row] = call.apply(arguments);
            }
        } catch (SqlException e) {
            throw new Raised(e);
        }
        out.setStrings(0, results);
    }

    private static void shift(ZoneShift shift, DuckDBDataChunkReader in, DuckDBWritableVector out) {
        long rows = in.rowCount();
        if (rows == 0) {
            return;
        }
        ZoneId zone = ZoneId.of(in.vector(0).getString(0));
        DuckDBReadableVector micros = in.vector(1);
        for (long row = 0; row < rows; row++) {
            if (micros.isNull(row)) {
                out.setNull(row);
            } else {
                out.setLong(row, shift.apply(zone, micros.getLong(row)));
            }
        }
    }
}
