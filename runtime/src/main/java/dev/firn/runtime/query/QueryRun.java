package dev.firn.runtime.query;

import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.arrow.SpoolSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.version.Version;
import dev.firn.planner.bind.sequence.Sequences;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.rewrite.LookupHints;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A workspace in which a statement's tables are attached. */
public final class QueryRun {
    private final Engine engine;
    private final OperationContext context;
    private final Workspace workspace;
    private final Materializations views;

    private final Map<Source.Table, Version> versions;
    private final Map<Source.Virtual, Source> loaded = new HashMap<>();

    QueryRun(
            Engine engine,
            OperationContext context,
            Workspace workspace,
            Map<Source.Table, Version> versions,
            Map<Source.Virtual, Rows> virtual,
            Materializations views) {
        this.engine = engine;
        this.views = views;
        this.context = context;
        this.workspace = workspace;
        this.versions = versions;

        virtual.forEach((source, rows) -> {
            Spool spool = rows.spool().orElseGet(() -> Spool.of(rows.columns(), rows.values()));
            loaded.put(source, workspace.attach(new SpoolSource(workspace, List.of(spool))));
        });
    }

    public Workspace workspace() {
        return workspace;
    }

    /** The version that scans of the source read. */
    public Version version(Source.Table source) {
        return Objects.requireNonNull(versions.get(source));
    }

    /** Whether a plan's rows are sure to be few enough to be in memory together. */
    boolean givesFew(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan.source() instanceof Source.Table table
                    && versions.containsKey(table)
                    && version(table).rows() <= Spool.FEW_ROWS;
        }
        return plan instanceof Plan.Values
                || (plan instanceof Plan.Sort sort && sort.limit() != null && sort.limit() <= Spool.FEW_ROWS)
                || (plan instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty())
                || (plan instanceof Plan.Unary unary && !(plan instanceof Plan.Unnest) && givesFew(unary.input()));
    }

    /** A bound plan made fit to print: with the clock stopped, virtual tables filled and sequence values taken. */
    public Plan ready(Plan plan) {
        return new SequenceValues().supply(fixed(plan));
    }

    public Mutation ready(Mutation mutation) {
        return new SequenceValues()
                .supply(new Mutation(fixed(mutation.rows()), mutation.target(), mutation.deleted(), mutation.after()));
    }

    private Plan fixed(Plan plan) {
        boolean searches = versions.values().stream()
                .anyMatch(version -> version.rows() > engine.store().tuning().smallTableRows());
        Plan viewed = searches ? LookupHints.apply(views.rewritten(plan)) : views.rewritten(plan);
        Plan filled = loaded.isEmpty() ? viewed : Plans.rewrite(viewed, this::filled);
        return Plans.at(filled, Micros.toInstant(context.startedAt()));
    }

    private Plan filled(Plan operator) {
        return operator instanceof Plan.Scan scan && scan.source() instanceof Source.Virtual source
                ? new Plan.Scan(Objects.requireNonNull(loaded.get(source)), scan.columns(), scan.fields())
                : operator;
    }

    private final class SequenceValues implements Sequences {
        @Override
        public Range reserve(String id, long count) {
            Definition.Sequence sequence = (Definition.Sequence)
                    context.catalog().byId(id).orElseThrow().definition();
            long ordinal = count == 0 ? 0 : engine.node().tables().takeFromSequence(id, count);
            try {
                Math.addExact(
                        sequence.start(), Math.multiplyExact(ordinal + Math.max(0, count - 1), sequence.increment()));
            } catch (ArithmeticException e) {
                throw new SqlException(ErrorCode.LIMIT_EXCEEDED, "The sequence has run out of 64-bit values.");
            }
            return new Range(sequence.start() + ordinal * sequence.increment(), sequence.increment());
        }

        @Override
        public long count(Plan query) {
            return ((BigDecimal)
                            Objects.requireNonNull(workspace.rows(query).get(0).get(0)))
                    .longValueExact();
        }
    }
}
