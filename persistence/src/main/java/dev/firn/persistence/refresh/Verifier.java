package dev.firn.persistence.refresh;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.delta.FrozenRegion;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** VERIFY: compares a dynamic table with its query recomputed, without hidden state, at the same data timestamp. */
public record Verifier(TableStore store, Executor executor) {
    private static final InternalOperation CLOSE = new InternalOperation(
            "close",
            "%1$s IS NOT DISTINCT FROM %2$s OR coalesce(isfinite(%1$s) AND isfinite(%2$s)"
                    + " AND abs(%1$s - %2$s) <= 1e-9 * greatest(abs(%1$s), abs(%2$s)), false)");

    /**
     * How the table differs from the recompute, as bags.
     *
     * @param skippedColumns those left out, because a volatile function fills them, or a time that was not recorded
     */
    public record Verdict(long missingRows, long extraRows, List<String> skippedColumns) {}

    /** The inputs are the versions that the table has consumed, by table id. Rows in the frozen region are left out. */
    public Verdict verify(
            MaintainedQuery query,
            List<Field> fields,
            Version own,
            Map<String, Version> inputs,
            long dataTimestamp,
            @Nullable FrozenRegion frozen,
            Cancellation cancellation) {
        // Ticks without new data move the data timestamp on, and leave the time in the rows as it is.
        long stamped = store.rows(own).clocking().instant();
        List<Column> compared = query.steadyColumns(stamped != 0)
                .orElseThrow(
                        () -> new SqlException(
                                ErrorCode.UNSUPPORTED,
                                "The table cannot be verified: a volatile function or the current time decides which rows it has."));
        Map<Column, Field> fieldOf = Lists.pair(query.columns(), fields);
        List<String> skipped = Lists.map(
                Lists.minus(query.columns(), compared),
                column -> Objects.requireNonNull(fieldOf.get(column)).name());
        Source.Table table = new Source.Table(own.table(), "the table", null);
        Map<Source.Table, Version> versions = new HashMap<>(Map.of(table, own));
        query.inputs()
                .forEach(input -> versions.put(input, Objects.requireNonNull(inputs.get(input.id()), input.name())));
        Instant clock = Micros.toInstant(dataTimestamp);
        Expr live = frozen == null ? Expr.TRUE : Logic.NOT.of(frozen.at(clock));
        Plan stored = Plans.select(
                Plans.filter(new Plan.Scan(table, query.columns(), Lists.map(fields, Field::id)), live), compared);
        Plan recomputed = Plans.at(
                Plans.select(Plans.filter(query.recompute().rows(), live), compared),
                query.stampsRows() && stamped != 0 ? Micros.toInstant(stamped) : clock);
        long rows = Lists.sum(versions.values(), Version::rows);
        List<@Nullable Object> counts = executor.run(Executor.Size.of(rows), cancellation, workspace -> {
            store.attach(workspace, versions);
            return workspace.rows(differences(stored, recomputed)).get(0);
        });
        return new Verdict(number(counts.get(0)), number(counts.get(1)), skipped);
    }

    /** Rows pair up by their exact columns and their rank by the floats, which then need only be close. */
    private static Plan differences(Plan stored, Plan recomputed) {
        List<Column> floats =
                Lists.filter(stored.columns(), column -> column.type().is(SqlType.Kind.FLOAT));
        List<Column> exact = Lists.minus(stored.columns(), floats);
        Assignment rank =
                Assignment.fresh("rank", Expr.Windowed.rowNumber(exact, Lists.map(floats, SortKey::ascending)));
        RowPairing pairs = new RowPairing(
                new Plan.Window(stored, List.of(rank)),
                new Plan.Window(recomputed, List.of(rank)),
                Lists.plus(exact, rank.column()));
        Expr agree = Logic.all(Lists.plus(
                Lists.map(floats, column -> CLOSE.of(SqlType.BOOLEAN, column, pairs.old(column))), pairs.matched()));
        return new Plan.Aggregate(
                new Plan.Filter(pairs.rows(), Logic.NOT.of(agree)),
                List.of(),
                List.of(count(pairs.isThere()), count(pairs.wasThere())));
    }

    private static Assignment count(Expr condition) {
        return Assignment.count("rows", Logic.CASE.of(condition, Expr.TRUE, Expr.Literal.nullOf(SqlType.BOOLEAN)));
    }

    private static long number(@Nullable Object value) {
        return ((BigDecimal) Objects.requireNonNull(value)).longValueExact();
    }
}
