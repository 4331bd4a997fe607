package dev.firn.runtime.statement.ddl;

import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.ArrayList;
import java.util.List;

/** What views and dynamic tables share: columns that come from a query. */
public final class QueryColumns {
    private QueryColumns() {}

    /** The query's columns, with the comments of the column list. */
    public static List<Field> fields(BoundQuery query, List<ColumnDefinition> columns) {
        return columns.isEmpty()
                ? query.fields()
                : Lists.zip(query.fields(), columns, (field, column) -> field.withComment(column.comment()));
    }

    /** The object's columns after an ALTER, which may change their comments and nothing else. */
    public static List<Field> commented(CatalogObject object, Alter statement) {
        if (!(statement.action() instanceof Alter.AlterColumns alter)) {
            throw Alterations.notApplicable(statement);
        }
        List<Field> fields = new ArrayList<>(ShowValues.fields(object));
        for (Alter.ColumnChange change : alter.changes()) {
            if (!(change instanceof Alter.SetComment comment)) {
                throw Alterations.notApplicable(statement);
            }
            Field field = Names.field(fields, change.column(), Name.spell(object.name()));
            fields.set(fields.indexOf(field), field.withComment(comment.comment()));
        }
        return fields;
    }

    public static String columnList(List<Field> fields) {
        return DdlText.lines(Lists.map(fields, field -> DdlText.name(field.name()) + DdlText.comment(field)));
    }

    public static Definition.Sequence sequence(Create.Sequence declared, Name name) {
        if (declared.increment() == 0) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, "The INCREMENT of " + name + " cannot be 0.", name.position());
        }
        return new Definition.Sequence(declared.start(), declared.increment());
    }
}
