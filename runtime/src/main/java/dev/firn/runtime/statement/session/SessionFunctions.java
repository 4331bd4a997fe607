package dev.firn.runtime.statement.session;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.FunctionRegistry;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.PastStatements;
import dev.firn.runtime.session.Rows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The functions that are about sessions: LAST_QUERY_ID, GETVARIABLE, RESULT_SCAN and SYSTEM$CANCEL_ALL_QUERIES. */
public record SessionFunctions(QueryExecutor queries) {
    private static final String RESULT_SCAN = "RESULT_SCAN";
    private static final String QUERY_ID = "QUERY_ID";

    public void register() {
        FunctionRegistry functions = queries.functions();
        functions.function(
                "LAST_QUERY_ID",
                (context, arguments) -> new Expr.Literal(
                        context.session()
                                .past()
                                .at(place(context, arguments))
                                .map(PastStatements.Past::queryId)
                                .orElse(null),
                        SqlType.TEXT));
        functions.function("GETVARIABLE", this::variable);
        functions.function("SYSTEM$CANCEL_ALL_QUERIES", this::cancelAll);
        functions.tableFunction(RESULT_SCAN, this::resultScan);
        functions.virtualTable(
                RESULT_SCAN, (context, arguments) -> result(context, String.valueOf(arguments.get(QUERY_ID))));
    }

    private Expr variable(OperationContext context, List<Expr> arguments) {
        if (arguments.size() != 1) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENTS, "GETVARIABLE takes the name of one variable, as text.");
        }
        Expr.Literal value = queries.constant(context, arguments.get(0), "A variable's name") instanceof String name
                ? context.session().scope().variables().get(name)
                : null;
        return value == null
                ? Expr.Literal.nullOf(SqlType.TEXT)
                : Casts.explicit(context.settings(), value, SqlType.TEXT);
    }

    private Expr cancelAll(OperationContext context, List<Expr> arguments) {
        String id = arguments.size() == 1
                ? String.valueOf(queries.constant(context, arguments.get(0), "A session's id"))
                : "";
        if (!id.matches("\\d{1,18}")) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS, "Name a session by one number, as CURRENT_SESSION() gives it.");
        }
        if (!context.submission().cancelAll().test(Long.parseLong(id))) {
            throw new SqlException(ErrorCode.NOT_FOUND, "You have no session " + id + " on this server.");
        }
        return Expr.Literal.text("The statements of session " + id + " were told to stop.");
    }

    private long place(OperationContext context, List<Expr> arguments) {
        if (arguments.isEmpty()) {
            return -1;
        }
        if (arguments.size() == 1
                && queries.constant(context, arguments.get(0), "A statement's place") instanceof BigDecimal place) {
            return place.longValue();
        }
        throw new SqlException(
                ErrorCode.INVALID_ARGUMENTS,
                "Name a statement by one number: 1 for the session's first, or -1 for its last.");
    }

    private Plan resultScan(OperationContext context, List<Expr> arguments) {
        String queryId;
        if (arguments.size() == 1 && !arguments.get(0).type().is(SqlType.Kind.NUMBER)) {
            queryId = String.valueOf(queries.constant(context, arguments.get(0), "A query id"));
        } else {
            long place = place(context, arguments);
            queryId = context.session()
                    .past()
                    .at(place)
                    .map(PastStatements.Past::queryId)
                    .orElse(Long.toString(place));
        }
        Source source = new Source.Virtual(RESULT_SCAN, Map.of(QUERY_ID, Expr.Literal.text(queryId)));
        return Plan.Scan.of(source, result(context, queryId).columns());
    }

    private static Rows result(OperationContext context, String queryId) {
        Rows rows = context.session()
                .past()
                .scan(queryId)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Statement " + queryId + " has no result to scan: it failed, ran in another session, or is too"
                                + " old. Run it again."));
        rows.spool().ifPresent(spool -> context.resources().atEnd(spool::close));
        return rows;
    }
}
