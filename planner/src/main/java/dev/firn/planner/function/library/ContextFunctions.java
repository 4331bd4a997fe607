package dev.firn.planner.function.library;

import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Objects;

/** The clock and the session. */
final class ContextFunctions {
    private ContextFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Context");
        f.rule(
                "CURRENT_TIMESTAMP LOCALTIMESTAMP GETDATE SYSTIMESTAMP",
                "int precision = 9",
                "When the statement began; in a dynamic table, its data timestamp.",
                call -> now(call, SqlType.Kind.TIMESTAMP_LTZ),
                Trait.CLOCK);
        f.rule(
                "CURRENT_DATE",
                "",
                "The date of CURRENT_TIMESTAMP in the session's zone.",
                call -> call.cast(Expr.Now.INSTANT, SqlType.DATE),
                Trait.CLOCK);
        f.rule(
                "CURRENT_TIME LOCALTIME",
                "int precision = 9",
                "Its time of day.",
                call -> now(call, SqlType.Kind.TIME),
                Trait.CLOCK);
        f.rule(
                "SYSDATE",
                "",
                "CURRENT_TIMESTAMP as a TIMESTAMP_NTZ in UTC.",
                call -> call.with(Expr.Now.INSTANT).sql("$0", SqlType.TIMESTAMP_NTZ, TimeForms.moving(at -> at[0])),
                Trait.CLOCK);
        session(f, "CURRENT_DATABASE", "The database in use.", CallContext.Value.DATABASE);
        session(f, "CURRENT_SCHEMA", "The schema in use.", CallContext.Value.SCHEMA);
        session(f, "CURRENT_WAREHOUSE", "The warehouse in use.", CallContext.Value.WAREHOUSE);
        session(f, "CURRENT_ROLE", "The role in use.", CallContext.Value.ROLE);
        session(f, "CURRENT_USER", "The user.", CallContext.Value.USER);
        session(f, "CURRENT_SESSION", "The session's id.", CallContext.Value.SESSION);
        session(f, "CURRENT_STATEMENT", "The text of the statement.", CallContext.Value.STATEMENT);
        session(f, "CURRENT_TRANSACTION", "The id of the open transaction, or NULL.", CallContext.Value.TRANSACTION);
        // A session answers these two before the table is asked.
        f.rule(
                "LAST_QUERY_ID",
                "int index = -1",
                "The id of one of the session's statements: -1 is its last, and 1 its first.",
                call -> Expr.Literal.nullOf(SqlType.TEXT));
        f.rule(
                "GETVARIABLE",
                "text name",
                "A session variable as text, by its name in upper case; NULL if there is none.",
                call -> Expr.Literal.nullOf(SqlType.TEXT));
        f.rule("CURRENT_SCHEMAS", "", "The schemas searched for a name, as the text of a JSON array.", call -> {
            String schema = call.context().values().get(CallContext.Value.SCHEMA);
            return Expr.Literal.text(Json.write(
                    schema == null
                            ? List.of()
                            : List.of(call.context().values().get(CallContext.Value.DATABASE) + "." + schema)));
        });
        session(f, "CURRENT_ACCOUNT CURRENT_ACCOUNT_NAME", "The reader's account.", CallContext.Value.ACCOUNT);
        f.rule(
                "CURRENT_ORGANIZATION_NAME",
                "",
                "FIRN: a deployment is one organization.",
                call -> Expr.Literal.text("FIRN"));
        f.rule(
                "IS_ROLE_IN_SESSION",
                "text role",
                "Whether the session has that role's privileges. NULL inside another account's view.",
                ContextFunctions::hasRole);
        f.rule("CURRENT_REGION", "", "LOCAL: an installation has no regions.", call -> Expr.Literal.text("LOCAL"));
        f.rule(
                "CURRENT_VERSION",
                "",
                "The version of Firn.",
                call -> Expr.Literal.text(Objects.requireNonNullElse(
                        ContextFunctions.class.getPackage().getImplementationVersion(), "development")));
        f.rule(
                "SYSTEM$TYPEOF",
                "any x",
                "The SQL type of an expression.",
                call -> Expr.Literal.text(call.type(0).toString()));
        return f;
    }

    private static Expr now(CallSite call, SqlType.Kind kind) {
        return call.cast(Expr.Now.INSTANT, new SqlType(kind, call.constantInt(0, 0, 9), 0));
    }

    private static Expr hasRole(CallSite call) {
        String roles = call.context().values().get(CallContext.Value.ROLES);
        if (roles == null) {
            return Expr.Literal.nullOf(SqlType.BOOLEAN);
        }
        List<Object> names = Objects.requireNonNull(Json.asArray(Json.parse(roles)));
        return Logic.IN.of(
                Lists.concat(List.of(call.arg(0)), Lists.map(names, name -> Expr.Literal.text((String) name))));
    }

    private static void session(FunctionFamily f, String name, String description, CallContext.Value value) {
        f.rule(name, "", description, call -> value(call, value));
    }

    private static Expr value(CallSite call, CallContext.Value value) {
        return new Expr.Literal(call.context().values().get(value), SqlType.TEXT);
    }
}
