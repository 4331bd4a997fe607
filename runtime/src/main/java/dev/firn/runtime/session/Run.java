package dev.firn.runtime.session;

import dev.firn.persistence.arrow.ArrowImport;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.bind.sequence.Sequences;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.definition.SearchColumns;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.ListedRows;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.rewrite.LookupHints;
import dev.firn.planner.type.Micros;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A workspace in which a statement's tables are attached. */
public final class Run {
    /** So many rows are likely to be small enough to ride inside their commit. */
    private static final int FEW_LISTED = 32;

    private final Context context;
    private final Workspace workspace;
    private final Materializations views;
    private boolean searches;
    private final Map<Source.Table, Version> versions;
    private final Map<Source.Virtual, Source> loaded = new HashMap<>();

    Run(
            Context context,
            Workspace workspace,
            Map<Source.Table, Version> versions,
            Map<Source.Virtual, Rows> virtual,
            Materializations views) {
        this.views = views;
        this.context = context;
        this.workspace = workspace;
        this.versions = versions;
        versions.forEach((source, version) -> context.catalog()
                .byId(source.id())
                .map(table -> SearchColumns.fields((Definition.Stored) table.definition()))
                .filter(fields -> !fields.isEmpty())
                .ifPresent(fields -> {
                    searches = true;
                    context.engine()
                            .searchIndexes()
                            .attach(
                                    workspace,
                                    source,
                                    version,
                                    fields,
                                    context.usage().reads());
                }));
        virtual.forEach((source, rows) -> {
            Spool spool = rows.spool().orElseGet(() -> Spool.of(rows.columns(), rows.values()));
            loaded.put(source, ArrowImport.load(workspace, List.of(spool)).source());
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
        Plan viewed = searches ? LookupHints.apply(views.rewritten(plan)) : views.rewritten(plan);
        Plan filled = loaded.isEmpty() ? viewed : Plans.rewrite(viewed, this::filled);
        return Plans.at(filled, Micros.toInstant(context.startedAt()));
    }

    private Plan filled(Plan operator) {
        return operator instanceof Plan.Scan scan && scan.source() instanceof Source.Virtual source
                ? new Plan.Scan(Objects.requireNonNull(loaded.get(source)), scan.columns(), scan.fields())
                : operator;
    }

    /** Writes bound rows that have a column for each of the table's fields, in the order of its CLUSTER BY. */
    public Optional<Written> insert(CatalogObject table, Plan rows) {
        Definition.Stored definition = (Definition.Stored) table.definition();
        Plan ordered = Clustering.sorted(context.binder(), table, ready(rows));
        TableStore store = context.engine().store();
        Optional<Written> carried = ListedRows.count(ordered).orElse(Integer.MAX_VALUE) <= FEW_LISTED
                ? store.carry(definition.fields(), workspace.rows(ordered))
                : Optional.empty();
        return carried.or(() -> store.insert(workspace, table.id(), definition.fields(), ordered));
    }

    private final class SequenceValues implements Sequences {
        @Override
        public Range reserve(String id, long count) {
            Definition.Sequence sequence = (Definition.Sequence)
                    context.catalog().byId(id).orElseThrow().definition();
            long ordinal = count == 0 ? 0 : context.node().tables().takeFromSequence(id, count);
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
