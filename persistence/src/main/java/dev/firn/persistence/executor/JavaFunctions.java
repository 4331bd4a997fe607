package dev.firn.persistence.executor;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.KernelCall;
import dev.firn.planner.function.emit.ZoneShift;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers the three DuckDB functions through which SQL calls the planner's Java kernels. */
final class JavaFunctions {
    private static final Logger LOG = LoggerFactory.getLogger(JavaFunctions.class);
    private static final Map<String, CancelScope> SCOPES = new ConcurrentHashMap<>();
    private static final AtomicLong KEYS = new AtomicLong();

    /** A heap that is nearly full would slow the whole node to a crawl long before it ran out. */
    private static final long MOST_BATCH_CHARACTERS = Runtime.getRuntime().maxMemory() / 4;

    /** DuckDB reports a failure by printing its stack trace, so this one prints only the user's error. */
    private static final class Raised extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Raised(ErrorCode code, String message) {
            this(Sql.RAISED + code.name() + "|" + message);
        }

        Raised(String text) {
            super(text, null, false, false);
        }

        @Override
        public void printStackTrace(PrintWriter out) {
            out.print(getMessage());
        }
    }

    private JavaFunctions() {}

    /** Registers a cancel scope under a new key, by which kernels find it on whichever thread DuckDB calls them. */
    static String enter(CancelScope scope) {
        String key = Long.toString(KEYS.incrementAndGet());
        SCOPES.put(key, scope);
        return key;
    }

    static void leave(String key) {
        SCOPES.remove(key);
    }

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
        CancelScope scope = Objects.requireNonNull(SCOPES.get(in.vector(0).getString(0)));
        KernelCall call = new KernelCall(in.vector(1).getString(0));
        try {
            out.setStrings(0, scope.run(() -> results(call, in, scope)));
        } catch (SqlException e) {
            throw new Raised(e.code(), call.located(e.problem().message()));
        } catch (Nanos.Needed finer) {
            throw new Raised(Nanos.NEEDED);
        } catch (OutOfMemoryError e) {

            throw new Raised(
                    ErrorCode.OUT_OF_RESOURCES,
                    call.located("The Java heap ran out") + ". Work on smaller values, or raise -Xmx in FIRN_OPTS.");
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("A function failed", e);
            throw new Raised(
                    ErrorCode.INTERNAL,
                    call.located("The statement met a fault in Firn and changed nothing")
                            + ". The log has the details; please report them.");
        }
    }

    private static @Nullable String[] results(KernelCall call, DuckDBDataChunkReader in, CancelScope scope) {
        List<DuckDBReadableVector> columns =
                LongStream.range(2, in.columnCount()).mapToObj(in::vector).toList();
        List<@Nullable String> arguments = new ArrayList<>();
        @Nullable String[] results = new String[(int) in.rowCount()];
        long characters = 0;
        for (int row = 0; row < results.length; row++) {
            scope.check();
            arguments.clear();
            for (DuckDBReadableVector column : columns) {
                arguments.add(column.isNull(row) ? null : column.getString(row));
            }
            String result = call.apply(arguments);
            results[row] = result;
            characters += result == null ? 0 : result.length();
            if (characters > MOST_BATCH_CHARACTERS) {
                throw new SqlException(
                        ErrorCode.OUT_OF_RESOURCES,
                        "The values of " + (row + 1) + " rows fill a quarter of the Java heap. Work on smaller values,"
                                + " or raise -Xmx in FIRN_OPTS.");
            }
        }
        return results;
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
