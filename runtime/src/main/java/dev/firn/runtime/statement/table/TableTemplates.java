package dev.firn.runtime.statement.table;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The columns of CREATE TABLE ... USING TEMPLATE. */
final class TableTemplates {
    private static final int MAX_NAME_LENGTH = 255;

    private TableTemplates() {}

    static List<ColumnDefinition> columns(QueryExecutor queries, OperationContext context, Query query) {
        Rows rows = queries.query(
                context, new Plan.Sort(queries.binder(context).query(query).plan(), List.of(), 0, 2L));
        boolean oneValue = rows.columns().size() == 1
                && rows.columns().get(0).type().holdsJson()
                && rows.values().size() == 1;
        List<Object> described =
                oneValue && rows.values().get(0).get(0) instanceof String json ? Json.asArray(Json.read(json)) : null;
        if (described == null || described.isEmpty()) {
            throw invalid(query.position());
        }
        return Lists.map(
                described,
                column -> column(Objects.requireNonNullElse(Json.asObject(column), Map.of()), query.position()));
    }

    private static ColumnDefinition column(Map<String, Object> described, Position position) {
        if (!(described.get("COLUMN_NAME") instanceof String name && described.get("TYPE") instanceof String type)
                || name.isEmpty()
                || name.length() > MAX_NAME_LENGTH) {
            throw invalid(position);
        }
        try {
            return new ColumnDefinition(
                    Name.of(name, position),
                    SqlParser.type(type),
                    !Objects.equals(described.get("NULLABLE"), false),
                    null,
                    null,
                    null);
        } catch (SqlException e) {
            throw new SqlException(
                    e.code(),
                    "The TYPE of column " + Name.spell(name) + " in the template: "
                            + e.problem().message(),
                    position);
        }
    }

    private static SqlException invalid(Position position) {
        return new SqlException(
                ErrorCode.INVALID_STATEMENT,
                "A template must give one array, with an object of COLUMN_NAME and TYPE for each column, as"
                        + " ARRAY_AGG(OBJECT_CONSTRUCT(*)) does over an INFER_SCHEMA that finds files.",
                position);
    }
}
