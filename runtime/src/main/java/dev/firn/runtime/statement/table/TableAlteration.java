package dev.firn.runtime.statement.table;

import dev.firn.persistence.version.Edit;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.Alterations;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.write.TableWriter;
import dev.firn.runtime.write.WriteSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A change to a table's columns or clustering, under its write lease. Only a new column's default rewrites rows. */
final class TableAlteration {
    private final Engine engine;
    private final QueryExecutor queries;
    private final TableWriter writer;
    private final OperationContext context;
    private final WriteSet writes;
    private final CatalogObject table;
    private final Definition.Table before;
    private final String name;
    private final List<Field> fields;
    private final List<String> clusterBy;
    private int lastFieldId;

    /** The ids of the columns whose defaults this statement sets. */
    private final Set<Integer> rewritten = new HashSet<>();

    TableAlteration(
            Engine engine,
            QueryExecutor queries,
            TableWriter writer,
            OperationContext context,
            WriteSet writes,
            CatalogObject table) {
        this.engine = engine;
        this.queries = queries;
        this.writer = writer;
        this.context = context;
        this.writes = writes;
        this.table = table;
        this.before = (Definition.Table) table.definition();
        this.name = context.names().qualified(table);
        this.fields = new ArrayList<>(before.fields());
        this.clusterBy = new ArrayList<>(before.clusterBy());
        this.lastFieldId = before.lastFieldId();
    }

    void run(Alter statement) {
        Alter.Action action = statement.action();
        if (action instanceof Alter.AddColumns add) {
            add(add);
        } else if (action instanceof Alter.DropColumns drop) {
            drop(drop);
        } else if (action instanceof Alter.RenameColumn rename) {
            rename(rename);
        } else if (action instanceof Alter.AlterColumns alter) {
            alter.changes().forEach(this::change);
        } else if (action instanceof Alter.ClusterBy keys) {
            clusterBy.clear();
            clusterBy.addAll(Clustering.checked(queries.binder(context), keys.expressions(), fields));
            if (!clusterBy.isEmpty() && !clusterBy.equals(before.clusterBy())) {
                recluster();
            }
        } else if (action instanceof Alter.Recluster) {
            if (clusterBy.isEmpty()) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        name + " has no clustering key. Give it one with CLUSTER BY.",
                        statement.position());
            }
            recluster();
        } else {
            throw Alterations.notApplicable(statement);
        }
        publish(fields, List.of());
    }

    /** Sorts the rows that the table has, unless one row group holds them all. */
    private void recluster() {
        if (engine.node().tables().status(table.id()).rows()
                <= engine.store().tuning().rowGroupRows()) {
            return;
        }
        context.progress().activity("Sorting " + name);
        Source.Table source = new Source.Table(table.id(), name, null);
        Plan.Scan visible = Plan.Scan.of(source, fields);
        List<Expr> keys = Clustering.keys(queries.binder(context).inside(table), clusterBy, fields, visible.columns());
        Plan sorted =
                new Plan.Sort(visible.with(Plan.Scan.ROW_ID, "row id"), Lists.map(keys, SortKey::ascending), 0, null);
        Optional<Edit> written = queries.run(
                context,
                List.of(sorted),
                run -> engine.store().reorder(run.workspace(), run.version(source), fields, sorted));
        writes.add(table, written.stream().toList());
        context.progress().commit(writes.transaction());
    }

    /** The write lease excludes other column changes, so these fields can safely replace the table's. */
    private void publish(List<Field> visible, List<CatalogObject> parts) {
        CatalogEdits.around(context, table, (catalog, current) -> {
            Definition.Table now = (Definition.Table) current.definition();
            CatalogObject chosen = keepsDefaults(visible)
                    ? current
                    : current.with(current.provenance().chosen(catalog.version() + 1));
            Catalog changed = catalog.with(chosen.with(new Definition.Table(
                    List.copyOf(visible), lastFieldId, List.copyOf(clusterBy), now.retention(), now.options())));
            for (CatalogObject sequence : catalog.children(table.id())) {
                if (fields.stream().noneMatch(field -> sequence.id().equals(field.sequence()))) {
                    changed = changed.without(sequence.id());
                }
            }
            for (CatalogObject part : parts) {
                changed = changed.with(part);
            }
            return changed;
        });
    }

    /** Whether any default from before this statement stays. */
    private boolean keepsDefaults(List<Field> visible) {
        return visible.stream()
                .anyMatch(field -> field.defaultSql() != null
                        && field.id() <= before.lastFieldId()
                        && !rewritten.contains(field.id()));
    }

    private void add(Alter.AddColumns add) {
        List<CatalogObject> sequences = new ArrayList<>();
        for (ColumnDefinition column : add.columns()) {
            if (column.identity() != null && context.session().temporaries().holds(table.id())) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "AUTOINCREMENT cannot be added to a temporary table. Declare it in the CREATE.",
                        column.name().position());
            }
            if (!add.ifNotExists() || !DeclaredColumns.has(fields, column.name())) {
                DeclaredColumns.checkRoom(fields, column.name());
                fields.add(DeclaredColumns.field(
                        queries,
                        context,
                        table.id(),
                        ++lastFieldId,
                        column,
                        DeclaredColumns.declaredType(column),
                        sequences::add));
            }
        }
        if (Lists.minus(fields, before.fields()).stream()
                .anyMatch(field -> field.defaultSql() != null || field.sequence() != null || !field.nullable())) {
            // The ids are taken for good first: if this stops halfway, no later column inherits the values.
            publish(before.fields(), sequences);
            fillNewColumns();
        }
    }

    /** Gives every row what an INSERT without the new columns would have given it. */
    private void fillNewColumns() {
        CatalogObject widened =
                table.with(new Definition.Table(fields, lastFieldId, clusterBy, before.retention(), before.options()));
        context.view().reveal(widened);
        List<Dml.SetClause> defaults = Lists.map(
                Lists.minus(fields, before.fields()),
                field -> new Dml.SetClause(
                        Name.of(field.name(), new Position(1, 1)), new Expression.Default(new Position(1, 1))));
        Name target = new Name(context.catalog().path(table), new Position(1, 1));
        writer.mutate(
                writes,
                widened,
                queries.binder(context)
                        .mutation(new Dml.Update(target, null, defaults, null, null))
                        .mutation());
        context.progress().commit(writes.transaction());
    }

    private void drop(Alter.DropColumns drop) {
        for (Name column : drop.columns()) {
            if (!drop.ifExists() || DeclaredColumns.has(fields, column)) {
                fields.remove(Names.field(fields, column, name));
                if (fields.isEmpty()) {
                    throw new SqlException(
                            ErrorCode.INVALID_STATEMENT,
                            name + " must keep at least one column. Drop the table instead.",
                            column.position());
                }
                checkClustering(column);
            }
        }
    }

    private void rename(Alter.RenameColumn rename) {
        Field field = Names.field(fields, rename.from(), name);
        DeclaredColumns.checkRoom(Lists.minus(fields, List.of(field)), rename.to());
        replace(field, field.named(rename.to().last()));
        clusterBy.replaceAll(key -> SqlParser.expression(key) instanceof Expression.Reference column
                        && column.name().last().equals(field.name())
                ? DdlText.name(rename.to().last())
                : key);
        checkClustering(rename.from());
    }

    private void checkClustering(Name column) {
        if (clusterBy.isEmpty()) {
            return;
        }
        Binder binder = queries.binder(context).inside(table);
        try {
            Clustering.keys(binder, clusterBy, fields, scan(fields).columns());
        } catch (SqlException e) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "The clustering key of " + name + " uses " + column + ". Run DROP CLUSTERING KEY first.",
                    column.position());
        }
    }

    private void change(Alter.ColumnChange change) {
        Field field = Names.field(fields, change.column(), name);
        SqlType type = field.type();
        boolean nullable = field.nullable();
        String defaultSql = field.defaultSql();
        String sequence = field.sequence();
        String comment = field.comment();
        if (change instanceof Alter.SetType set) {
            type = widened(field, set);
        } else if (change instanceof Alter.SetNullable set) {
            if (!set.nullable()) {
                refuseNulls(field, set.column());
            }
            nullable = set.nullable();
        } else if (change instanceof Alter.SetDefault set) {
            defaultSql =
                    set.value() == null ? null : DeclaredColumns.checkedDefault(queries, context, set.value(), type);
            sequence = null;
            rewritten.add(field.id());
        } else if (change instanceof Alter.SetComment set) {
            comment = set.comment();
        }
        replace(field, new Field(field.id(), field.name(), type, nullable, defaultSql, sequence, comment));
    }

    private static SqlType widened(Field field, Alter.SetType set) {
        if (!field.type().fitsIn(set.type())
                || field.type().scale() != set.type().scale()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "Column " + set.column() + " cannot change from " + field.type() + " to " + set.type()
                            + ": only its length or precision can grow. Add a new column, or use CREATE OR REPLACE TABLE ... AS.",
                    set.column().position());
        }
        return set.type();
    }

    private void refuseNulls(Field field, Name column) {
        Plan.Scan scan = scan(List.of(field));
        Plan nulls = new Plan.Sort(
                new Plan.Filter(scan, Logic.IS_NULL.of(scan.columns().get(0))), List.of(), 0, 1L);
        if (!queries.query(context, nulls).values().isEmpty()) {
            throw new SqlException(
                    ErrorCode.NULL_NOT_ALLOWED,
                    "Column " + column + " of " + name + " holds NULLs. Update those rows before SET NOT NULL.",
                    column.position());
        }
    }

    private Plan.Scan scan(List<Field> read) {
        return Plan.Scan.of(new Source.Table(table.id(), name, null), read);
    }

    private void replace(Field field, Field with) {
        fields.set(fields.indexOf(field), with);
    }
}
