package dev.firn.runtime.statement;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.PastStatements;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Transaction;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The functions whose value is the session's: CURRENT_ROLE and its kin, LAST_QUERY_ID and RESULT_SCAN. */
final class SessionFunctions {
    private static final String RESULT_SCAN = "RESULT_SCAN";
    private static final String QUERY_ID = "QUERY_ID";

    private SessionFunctions() {}

    static void register(Handlers handlers) {
        text(handlers, "CURRENT_ROLE", context -> Optional.of(Account.ROLE));
        text(handlers, "CURRENT_USER", context -> Optional.of(Account.USER));
        text(
                handlers,
                "CURRENT_WAREHOUSE",
                context -> context.currentWarehouse().map(CatalogObject::name));
        text(
                handlers,
                "CURRENT_SESSION",
                context -> Optional.of(Long.toString(context.session().id())));
        text(handlers, "CURRENT_STATEMENT", context -> Optional.of(context.sql()));
        text(
                handlers,
                "CURRENT_TRANSACTION",
                context -> context.session().transaction().map(Transaction::id));
        handlers.function(
                "LAST_QUERY_ID",
                (context, arguments) -> new Expr.Literal(
                        context.session()
                                .past()
                                .at(place(context, arguments))
                                .map(PastStatements.Past::queryId)
                                .orElse(null),
                        SqlType.TEXT));
        handlers.tableFunction(RESULT_SCAN, SessionFunctions::resultScan);
        handlers.virtualTable(
                RESULT_SCAN, (context, arguments) -> result(context, String.valueOf(arguments.get(QUERY_ID))));
    }

    private static void text(Handlers handlers, String name, Function<Context, Optional<String>> value) {
        handlers.function(name, (context, arguments) -> {
            if (!arguments.isEmpty()) {
                throw new SqlException(ErrorCode.INVALID_ARGUMENTS, name + " takes no arguments.");
            }
            return new Expr.Literal(value.apply(context).orElse(null), SqlType.TEXT);
        });
    }

    private static long place(Context context, List<Expr> arguments) {
        if (arguments.isEmpty()) {
            return -1;
        }
        if (arguments.size() == 1
                && context.execution().constant(arguments.get(0), "A statement's place") instanceof BigDecimal place) {
            return place.longValue();
        }
        throw new SqlException(
                ErrorCode.INVALID_ARGUMENTS,
                "Name a statement by one number: 1 for the session's first, or -1 for its last.");
    }

    private static Plan resultScan(Context context, List<Expr> arguments) {
        String queryId;
        if (arguments.size() == 1 && !arguments.get(0).type().is(SqlType.Kind.NUMBER)) {
            queryId = String.valueOf(context.execution().constant(arguments.get(0), "A query id"));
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

    private static Rows result(Context context, String queryId) {
        return context.session()
                .past()
                .byId(queryId)
                .map(PastStatements.Past::result)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Statement " + queryId + " has no result to scan: it failed, ran in another session, or is too"
                                + " old. Run it again."));
    }
}
