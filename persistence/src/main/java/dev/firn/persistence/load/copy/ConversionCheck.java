package dev.firn.persistence.load.copy;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.read.Records;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the numbered records that cannot be converted, reports them to the tally, and keeps the rest. */
final class ConversionCheck {
    /** Each row that makes an expression fail takes about twenty queries to find. */
    private static final int MAX_RAISING_ROWS = 10_000;

    private final Workspace workspace;
    private final LoadRequest load;
    private final List<StagedFile> files;
    private final Conversion conversion;
    private final LoadTally tally;
    private int raisingRows;

    ConversionCheck(Workspace workspace, LoadRequest load, List<StagedFile> files, LoadTally tally) {
        this.workspace = workspace;
        this.load = load;
        this.files = files;
        this.conversion = new Conversion(load);
        this.tally = tally;
    }

    /** The good records, with fields of the columns' types. */
    Records screen(Records records) {
        Records prepared = prepare(
                conversion.mayRaise() && failure(prepare(records).plan()) != null ? withoutRaising(records) : records);
        int width = load.columns().size();
        Records both = prepared.with(Lists.concat(prepared.fields(), conversion.values(prepared, true)));
        List<Column> before = both.fields().subList(0, width);
        List<Column> after = both.fields().subList(width, 2 * width);
        List<Expr> bad = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            Expr missing = Logic.IS_NULL.of(after.get(i));
            bad.add(
                    load.columns().get(i).nullable()
                            ? Logic.AND.of(missing, present(before.get(i), after.get(i)))
                            : missing);
        }
        report(both.where(Logic.any(bad))
                .with(List.of(
                        firstOf(bad, i -> Expr.Literal.count(i), SqlType.COUNT),
                        firstOf(
                                bad,
                                i -> before.get(i).type().is(SqlType.Kind.TEXT)
                                        ? before.get(i)
                                        : Expr.Literal.nullOf(SqlType.TEXT),
                                SqlType.TEXT))));
        return both.where(Logic.NOT.of(Logic.any(bad))).with(after);
    }

    /** Blank text parses as JSON to NULL, without an error. */
    private static Expr present(Column before, Column after) {
        return after.type().holdsJson() && before.type().is(SqlType.Kind.TEXT)
                ? new InternalOperation("has text", "coalesce(trim(%1$s) <> '', false)").of(SqlType.BOOLEAN, before)
                : Logic.notNull(before);
    }

    private Records prepare(Records records) {
        return conversion.prepared(load.selected(records, files));
    }

    private static Expr firstOf(List<Expr> conditions, IntFunction<Expr> result, SqlType type) {
        List<Expr> arms = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            arms.add(conditions.get(i));
            arms.add(result.apply(i));
        }
        return Logic.CASE.of(Lists.plus(arms, Expr.Literal.nullOf(type)));
    }

    /** Each bad record has two fields: the index of its first bad column, and that column's text. */
    private void report(Records bad) {
        String table = workspace.prepare(workspace.createTable(bad.plan()).scan());
        String ranked =
                "SELECT *, row_number() OVER (PARTITION BY f1 ORDER BY f2) AS place, count(*) OVER (PARTITION BY f1) AS total FROM ("
                        + table + ")";
        workspace
                .duckDb()
                .query("FROM (" + ranked + ") WHERE place <= " + tally.kept() + " ORDER BY f1, f2", result -> {
                    while (result.next()) {
                        int file = result.getInt("f1");
                        long row = result.getLong("f2");
                        int place = result.getInt("f4");
                        Field column = load.columns().get(place);
                        Problem problem = conversion.problem(column, result.getString("f5"), row);
                        tally.fault(new RecordError(
                                file, row, result.getLong("f3"), field(place), column.name(), problem, null));
                        if (result.getLong("place") == tally.kept()) {
                            tally.moreFaults(file, result.getLong("total") - tally.kept());
                        }
                    }
                    return true;
                });
    }

    /** Only a plain CSV load has a field for each column. */
    private int field(int place) {
        return load.select() == null && load.format().type() == FileFormat.Type.CSV ? place + 1 : 0;
    }

    /** One failing row fails the whole query, so such rows are found by bisection. */
    private Records withoutRaising(Records records) {
        Plan.Scan table = workspace.createTable(records.beneathProjections()).scan();
        Records stored = records.over(table);
        for (int file = 0; file < files.size(); file++) {
            search(stored, table, file, 1, tally.records(file));
        }
        return stored;
    }

    private void search(Records stored, Plan.Scan table, int file, long from, long to) {
        Records rows = new Records(table);
        Plan range = rows.where(Logic.AND.of(
                        Logic.EQUAL.of(rows.file(), Expr.Literal.count(file)),
                        Logic.GREATER_OR_EQUAL.of(rows.row(), Expr.Literal.count(from)),
                        Logic.LESS_OR_EQUAL.of(rows.row(), Expr.Literal.count(to))))
                .plan();
        Records prepared = prepare(stored.over(range));
        Problem problem = from > to ? null : failure(prepared.plan());
        if (problem != null && from < to) {
            search(stored, table, file, from, (from + to) / 2);
            search(stored, table, file, (from + to) / 2 + 1, to);
        } else if (problem != null) {
            String where = " FROM " + ((Source.Scratch) table.source()).relation() + " WHERE f1 = " + file
                    + " AND f2 = " + from;
            long line =
                    workspace.duckDb().query("SELECT max(f3)" + where, result -> result.next() ? result.getLong(1) : 0);
            tally.fault(new RecordError(file, from, line, 0, failingColumn(prepared), problem, null));
            workspace.duckDb().execute("DELETE" + where);
            if (++raisingRows > MAX_RAISING_ROWS) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "More than 10,000 rows make an expression fail, the last with: " + problem.message()
                                + " Use TRY_CAST and the TRY_TO functions in the SELECT.");
            }
        }
    }

    private @Nullable String failingColumn(Records row) {
        return IntStream.range(0, load.columns().size())
                .filter(i ->
                        failure(Plans.select(row.plan(), List.of(row.fields().get(i)))) != null)
                .mapToObj(i -> load.columns().get(i).name())
                .findFirst()
                .orElse(null);
    }

    private @Nullable Problem failure(Plan plan) {
        try {
            workspace
                    .duckDb()
                    .query("SELECT max(hash(COLUMNS(*))) FROM (" + workspace.prepare(plan) + ")", ResultSet::next);
            return null;
        } catch (SqlException e) {
            if (!e.code().causedByData()) {
                throw e;
            }
            return e.problem();
        }
    }
}
