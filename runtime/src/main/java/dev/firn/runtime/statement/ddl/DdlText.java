package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Pieces of the SQL that GET_DDL writes. */
public final class DdlText {
    private DdlText() {}

    /** One part of a name, in double quotes unless the parser would read it back bare, as it does no reserved word. */
    public static String name(String part) {
        String spelled = Name.spell(part);
        try {
            return SqlParser.expression(spelled) instanceof Expression.Reference ? spelled : '"' + part + '"';
        } catch (SqlException reserved) {
            return '"' + part + '"';
        }
    }

    /** A string literal in Snowflake's dialect. */
    public static String quote(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The COMMENT option with a blank before it; nothing without a comment. */
    public static String comment(CatalogObject object) {
        return object.comment() == null ? "" : " COMMENT = " + quote(object.comment());
    }

    /** Stored options, each with a blank before it. The function spells a value, given the option's name and text. */
    public static String options(StoredOptions options, BinaryOperator<String> value) {
        return options.texts().entrySet().stream()
                .map(option -> " " + option.getKey() + " = " + value.apply(option.getKey(), option.getValue()))
                .collect(Collectors.joining());
    }

    /** For options whose values are numbers and keywords. */
    public static String options(StoredOptions options) {
        return options(options, (name, text) -> text);
    }

    public static String comment(Field field) {
        return field.comment() == null ? "" : " COMMENT " + quote(field.comment());
    }

    /** A list in parentheses, one item to a line. */
    public static String lines(List<String> items) {
        return items.stream().collect(Collectors.joining(",\n    ", "(\n    ", "\n)"));
    }
}
