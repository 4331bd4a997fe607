package dev.firn.runtime.statement.dml;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.write.BatchErrors;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a DML statement once for each row of parameters, all in one commit. */
public record Batches(QueryExecutor queries, StatementRunner statements) {

    public static boolean takes(Statement statement) {
        return statement instanceof Dml.Mutating || (statement instanceof Dml.Insert insert && !insert.overwrite());
    }

    public Rows run(OperationContext context, SqlText text, List<List<Expr.Literal>> rows) {
        SqlParser.Parsed parsed = statements.parse(context, text);
        if (!takes(parsed.statement())) {
            throw new SqlException(
                    ErrorCode.BINDING,
                    "Only INSERT, UPDATE, DELETE and MERGE take a batch of parameters. Run this once for each row.");
        }
        rows.forEach(row -> BindValues.checkCount(parsed.parameters(), row.size()));
        if (rows.isEmpty()) {
            statements.authorize(context, parsed.statement());
            List<Field> columns = DataChanges.columns((Dml) parsed.statement());
            return new Rows(columns, List.of(Lists.map(columns, column -> BigDecimal.ZERO)));
        }
        return rows.size() > 1
                        && parsed.parameters() > 0
                        && parsed.statement() instanceof Dml.Insert insert
                        && insert.onlyRow().isPresent()
                ? together(context, insert, rows)
                : inTurn(context, parsed.statement(), rows);
    }

    /** The parameters become the columns of a table, which the INSERT reads. */
    private Rows together(OperationContext context, Dml.Insert insert, List<List<Expr.Literal>> rows) {
        List<Expr.Literal> first = rows.get(0);
        Spool batch = spool(rows, "parameter");
        Plan.Scan scan = context.resources().externalRows().scan(batch);
        // One that never varies stays a constant, as a format or a date part must be.
        List<Expr> parameters = IntStream.range(0, first.size())
                .<Expr>mapToObj(i -> rows.stream().allMatch(row -> row.get(i).equals(first.get(i)))
                        ? first.get(i)
                        : scan.columns().get(i))
                .toList();
        OperationContext bound = context.with(BindValues.of(parameters, Optional.of(scan)));
        try {
            return statements.run(bound, insert);
        } catch (SqlException e) {
            throw e.code().causedByData()
                    ? new BatchErrors(
                                    queries,
                                    bound,
                                    scan.source(),
                                    queries.binder(bound).insert(insert).rows())
                            .locate(e, batch)
                    : e;
        }
    }

    /**
     * Rows of constants, with one type for each column.
     *
     * @param noun what errors call a column
     */
    public static Spool spool(List<List<Expr.Literal>> rows, String noun) {
        int width = rows.isEmpty() ? 0 : rows.get(0).size();
        int uneven = Iterables.indexOf(rows, row -> row.size() != width);
        if (uneven >= 0) {
            throw BatchErrors.inRow(
                    uneven,
                    "",
                    new SqlException(
                            ErrorCode.INVALID_STATEMENT,
                            "It has " + rows.get(uneven).size() + " values, and the first has " + width
                                    + ". All must have as many."));
        }
        List<Field> columns = IntStream.range(0, width)
                .mapToObj(i -> Field.of(i + 1, ":" + (i + 1), typeOf(rows, i, noun + " " + (i + 1))))
                .toList();
        return Spool.of(columns, com.google.common.collect.Lists.transform(rows, Batches::values));
    }

    private static List<@Nullable Object> values(List<Expr.Literal> row) {
        List<@Nullable Object> values = new ArrayList<>(row.size());
        row.forEach(literal -> values.add(literal.value()));
        return values;
    }

    private static SqlType typeOf(List<List<Expr.Literal>> rows, int place, String column) {
        Set<SqlType> types = new LinkedHashSet<>();
        for (int row = 0; row < rows.size(); row++) {
            SqlType type = rows.get(row).get(place).type();
            if (!type.is(SqlType.Kind.NULL) && types.add(type)) {
                Set<SqlType.Kind> kinds = new TreeSet<>(Lists.map(types, SqlType::kind));
                if (kinds.size() > 1 && !kinds.equals(Set.of(SqlType.Kind.NUMBER, SqlType.Kind.FLOAT))) {
                    throw BatchErrors.inRow(
                            row,
                            column,
                            new SqlException(
                                    ErrorCode.TYPE_MISMATCH,
                                    "It has values of the types " + kinds
                                            + ". Give it one type throughout the batch."));
                }
            }
        }
        SqlType common = Types.common(List.copyOf(types));
        if (common.is(SqlType.Kind.NUMBER) && !types.stream().allMatch(type -> type.fitsIn(common))) {
            throw BatchErrors.inRow(
                    Iterables.indexOf(
                            rows,
                            row -> row.get(place).value() != null
                                    && !row.get(place).type().fitsIn(common)),
                    column,
                    new SqlException(
                            ErrorCode.NUMBER_OUT_OF_RANGE,
                            "Its values need more than 38 digits together. Round them."));
        }
        // As wide as can be, so that an appender's batches are alike and can share a commit.
        return switch (common.kind()) {
            case NUMBER -> SqlType.number(SqlType.MAX_DIGITS, common.scale());
            case TEXT -> SqlType.text(Math.max(common.precision(), SqlType.MAX_TEXT_LENGTH));
            default -> common;
        };
    }

    /** Each row sees what those before it did. The counts are added up. */
    private Rows inTurn(OperationContext context, Statement change, List<List<Expr.Literal>> rows) {
        boolean own = context.session().transaction().isEmpty();
        context.session().begin();
        try {
            Rows total = null;
            for (int row = 0; row < rows.size(); row++) {
                try {
                    Rows counts = statements.run(context.with(BindValues.of(rows.get(row))), change);
                    total = total == null ? counts : sum(total, counts);
                } catch (SqlException e) {
                    throw e.code().causedByData() && rows.size() > 1 ? BatchErrors.inRow(row, "", e) : e;
                }
            }
            if (own) {
                context.commit();
            }
            return requireNonNull(total);
        } finally {
            if (own) {
                context.session().rollback();
            }
        }
    }

    private static Rows sum(Rows left, Rows right) {
        List<@Nullable Object> sums =
                Lists.zip(left.values().get(0), right.values().get(0), (a, b) -> ((BigDecimal) a).add((BigDecimal) b));
        return new Rows(left.columns(), List.of(sums));
    }
}
