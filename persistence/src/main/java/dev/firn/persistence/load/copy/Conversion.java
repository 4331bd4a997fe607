package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.read.Records;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts fields to the types of the table's columns, with SQL's casts. */
record Conversion(LoadRequest load) {
    private static final InternalOperation LEFT = new InternalOperation("truncate", "left(%1$s, %2$s)");
    private static final Set<String> NULL_WORDS = Set.of("", "null", "na", "n/a", "#n/a", "none", "nil", "-", "\\n");

    /** Whether {@link #prepared} records can still fail in the executor, as opposed to giving NULL when lenient. */
    boolean mayRaise() {
        return load.select() != null || load.format().type() != FileFormat.Type.CSV;
    }

    /** Each field is text to be parsed, or already of its column's type. */
    Records prepared(Records records) {
        return records.with(Lists.zip(records.fields(), load.columns(), this::prepared));
    }

    private Expr prepared(Expr value, Field column) {
        SqlType type = column.type();
        Settings settings = load.settings();
        boolean text = value.type().is(SqlType.Kind.TEXT);
        if (type.is(SqlType.Kind.TEXT)) {
            Expr whole = text ? value : Casts.explicit(settings, value, SqlType.TEXT);
            FormatOptions options = load.options();
            return options.flag(CopyOptions.TRUNCATECOLUMNS) || !options.flag(CopyOptions.ENFORCE_LENGTH)
                    ? LEFT.of(SqlType.TEXT, whole, Expr.Literal.count(type.precision()))
                    : whole;
        }
        if (value.type().is(SqlType.Kind.VARIANT)
                && load.format().spelling(type).isPresent()) {
            return Casts.explicit(settings, value, SqlType.TEXT);
        }
        return text ? value : Casts.explicit(settings, value, type);
    }

    List<Expr> values(Records prepared, boolean lenient) {
        return Lists.zip(
                prepared.fields(),
                load.columns(),
                (field, column) -> field.type().is(SqlType.Kind.TEXT)
                        ? Casts.parse(load.settings(), field, column.type(), spelling(column), lenient)
                        : field);
    }

    private @Nullable String spelling(Field column) {
        return load.format().spelling(column.type()).orElse(null);
    }

    /** Why a text, or NULL, cannot be stored in a column, and what would mend that. */
    Problem problem(Field column, @Nullable String text, long row) {
        if (text == null) {
            return new Problem(
                    ErrorCode.NULL_NOT_ALLOWED,
                    "NULL result in a non-nullable column. If the field is empty text, set EMPTY_FIELD_AS_NULL = FALSE.",
                    null);
        }
        Problem cast = castProblem(column, text);
        return new Problem(cast.code(), RecordError.brief(cast.message()) + advice(column, text, row), null);
    }

    private Problem castProblem(Field column, String text) {
        try {
            Values.parse(text, column.type(), spelling(column), load.settings());
        } catch (SqlException e) {
            return e.problem();
        }
        return new Problem(
                ErrorCode.INVALID_VALUE, "'" + RecordError.brief(text) + "' is not a " + column.type() + ".", null);
    }

    private String advice(Field column, String text, long row) {
        FormatOptions format = load.format().options();
        boolean csv = load.format().type() == FileFormat.Type.CSV;
        if (csv && text.startsWith("\"") && format.text(FileFormat.ENCLOSED_BY).isEmpty()) {
            return " If values are in quotes, set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.";
        }
        if (NULL_WORDS.contains(text.toLowerCase(Locale.ROOT))) {
            return " To load it as NULL, set NULL_IF = ('" + text.replace("\\", "\\\\") + "').";
        }
        if (column.type().is(SqlType.Kind.TEXT)) {
            return " Set TRUNCATECOLUMNS = TRUE to cut such values.";
        }
        if (csv
                && row == 1
                && !format.flag(FileFormat.PARSE_HEADER)
                && Character.isLetter(text.charAt(0))
                && (text.equalsIgnoreCase(column.name()) || text.chars().noneMatch(Character::isDigit))) {
            return " If this line is a header, set SKIP_HEADER = " + (format.count(FileFormat.SKIP_HEADER) + 1) + ".";
        }
        if (!text.strip().equals(text) && !format.flag(FileFormat.TRIM_SPACE)) {
            return " Set TRIM_SPACE = TRUE to drop the spaces around it.";
        }
        if (text.matches("-?[\\d. ]*,[\\d.,]+")) {
            return " For commas in numbers, load from a SELECT that uses REPLACE, or use ./firn load.";
        }
        return FileFormat.spellingOption(column.type())
                .map(option -> " Set " + option.name() + " to the way in which the file spells it.")
                .orElse("");
    }
}
