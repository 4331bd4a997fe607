package dev.firn.runtime.statement.dynamic;

import dev.firn.actors.api.Lag;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.statement.ddl.DdlText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation on a dynamic table that a program asks for with values in place of SQL. It is the same typed statement
 * that the parser makes, so it has the same privilege check, handler, history and errors.
 *
 * @param sql how the query history shows it. It is never parsed to run the operation
 */
public record DynamicTableOperation(Name table, Statement statement, String sql) {

    /** CREATE OR ALTER, except that an existing table keeps every option but its lag. */
    public static DynamicTableOperation define(Name table, Lag lag, Excerpt<Query> query) {
        Option targetLag = targetLag(lag, table);
        Option keepComment = new Option("COPY", new Option.Text("COMMENTS"), table.position());
        String sql = "CREATE OR ALTER DYNAMIC TABLE " + quoted(table) + " " + sql(targetLag) + " AS\n" + query.sql();
        Create.Body body = new Create.DynamicTable(List.of(), List.of(), null, query, true);
        return new DynamicTableOperation(
                table,
                new Create(
                        Create.Mode.OR_ALTER,
                        Create.Lifetime.PERMANENT,
                        table,
                        body,
                        List.of(targetLag, keepComment),
                        sql),
                sql);
    }

    /** Sets the lag, the warehouse or both. */
    public static DynamicTableOperation schedule(Name table, @Nullable Lag lag, @Nullable Name warehouse) {
        List<Option> options = new ArrayList<>();
        if (lag != null) {
            options.add(targetLag(lag, table));
        }
        if (warehouse != null) {
            options.add(new Option("WAREHOUSE", new Option.Word(warehouse), table.position()));
        }
        return alter(
                table,
                new Alter.SetOptions(options),
                "SET " + String.join(" ", Lists.map(options, DynamicTableOperation::sql)));
    }

    public static DynamicTableOperation refresh(Name table) {
        return new DynamicTableOperation(
                table, new Statement.Refresh(false, List.of(table)), alterSql(table, "REFRESH"));
    }

    public static DynamicTableOperation suspend(Name table) {
        return alter(table, Alter.Command.SUSPEND, "SUSPEND");
    }

    public static DynamicTableOperation resume(Name table) {
        return alter(table, Alter.Command.RESUME, "RESUME");
    }

    private static DynamicTableOperation alter(Name table, Alter.Action action, String clause) {
        return new DynamicTableOperation(
                table,
                new Alter(ObjectKind.DYNAMIC_TABLE, false, table, null, action, table.position()),
                alterSql(table, clause));
    }

    private static Option targetLag(Lag lag, Name table) {
        String text = lag.budget().map(TargetLag::text).orElse(TargetLag.DOWNSTREAM);
        return new Option("TARGET_LAG", new Option.Text(text), table.position());
    }

    private static String alterSql(Name table, String clause) {
        return "ALTER DYNAMIC TABLE " + quoted(table) + " " + clause;
    }

    private static String sql(Option option) {
        return option.name() + " = "
                + (option.value() instanceof Option.Word word ? quoted(word.name()) : DdlText.quote(option.text()));
    }

    /** Quotes every part, since one may be a reserved word. */
    private static String quoted(Name name) {
        return String.join(".", Lists.map(name.parts(), part -> '"' + part.replace("\"", "\"\"") + '"'));
    }
}
