package dev.firn.runtime.statement.dynamic;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.definition.SchemaEvolution;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Obstacle;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.type.Field;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CREATE DYNAMIC TABLE, checked and bound. Nothing has run.
 *
 * @param loadNow whether INITIALIZE is ON_CREATE
 */
record DynamicTableDeclaration(
        DynamicTableDefinition definition, MaintainedQuery query, boolean loadNow, Optional<Backfill> backfill) {
    static DynamicTableDeclaration of(QueryExecutor queries, OperationContext context, Creation creation) {
        Create statement = creation.statement();
        if (!(statement.body() instanceof Create.DynamicTable body)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "EXPLAIN does not take a CLONE. Explain its source.",
                    statement.name().position());
        }
        StatementOptions options = creation.options();
        Optional<DynamicTableDefinition> old =
                creation.altered().map(table -> (DynamicTableDefinition) table.definition());
        // The source of whatever a partial definition leaves out.
        Optional<DynamicTableDefinition> kept = old.filter(table -> body.partial());
        RefreshOptions schedule = kept.map(RefreshOptions::of)
                .orElseGet(() -> standard(context, creation))
                .with(context, options, creation.parent());
        RefreshMode mode = options.take("REFRESH_MODE")
                .map(option -> option.choice(RefreshMode.class, "AUTO, ADAPTIVE, INCREMENTAL or FULL"))
                .or(() -> kept.map(DynamicTableDefinition::mode))
                .orElse(RefreshMode.AUTO);
        boolean loadNow = options.take("INITIALIZE")
                .map(DynamicTableDeclaration::loadsNow)
                .orElse(true);
        // It counts at creation only, so a script that is deployed again may name a table that has since gone.
        Optional<Backfill> backfill = options.take("BACKFILL FROM")
                .filter(clause -> creation.altered().isEmpty())
                .map(clause -> Backfill.of(context, requireNonNull(body.backfill())));
        options.finish();
        if (schedule.warehouse().equals(context.session().scope().warehouse())) {
            context.view().requireWarehouse();
        }

        // The same text keeps the time zone that it had, whoever deploys it again.
        StoredQuery stored = old.map(DynamicTableDefinition::query)
                .filter(query -> query.sql().equals(body.query().sql()))
                .orElseGet(() -> creation.stored(body.query().sql()));
        // A column list is stored in the text of the CREATE, and holds only for the query that it was written for.
        Optional<String> keptText =
                kept.filter(table -> table.query().equals(stored)).map(DynamicTableDefinition::text);
        List<ColumnDefinition> columns =
                keptText.map(DynamicTableDeclaration::columnList).orElse(body.columns());
        BoundQuery bound = Binder.of(creation.seenByOwner(context.view().lasting()), stored)
                .maintained(body.query().tree(), columns);
        List<Field> fields = kept.map(table -> SchemaEvolution.commentedAs(table.fields(), bound.fields()))
                .orElseGet(() -> QueryColumns.fields(bound, columns));
        refuseUnversionedInputs(context, bound, body);
        MaintainedQuery query =
                MaintainedQuery.of(bound.plan(), stored.settings().zone());
        DynamicTableDefinition definition = new DynamicTableDefinition(
                stored,
                fields,
                schedule.lagSeconds(),
                schedule.warehouse(),
                mode,
                fullReason(statement, mode, bound, query),
                kept.map(DynamicTableDefinition::clusterBy)
                        .orElseGet(() -> Clustering.checked(queries.binder(context), body.clusterBy(), fields)),
                schedule.retention(),
                schedule.options(),
                keptText.orElse(statement.text()));
        DynamicTableBinder.frozen(definition, query);
        if (kept.isPresent()) {
            DynamicTableBinder.clusteringKeys(
                    creation.seenByOwner(context.view().lasting()), definition, query);
        }
        DynamicTableDefinition stands = old.map(earlier -> succeeding(earlier, definition))
                .or(() -> backfill.map(from -> from.fit(definition)))
                .orElse(definition);
        return new DynamicTableDeclaration(stands, query, loadNow, backfill);
    }

    static List<ColumnDefinition> columnList(String createText) {
        return ((Create.DynamicTable) ((Create) SqlParser.statement(createText)).body()).columns();
    }

    /** The definition under CREATE OR ALTER, which keeps the stored rows. */
    private static DynamicTableDefinition succeeding(DynamicTableDefinition old, DynamicTableDefinition declared) {
        if (old.options().has(OptionKey.TRANSIENT) != declared.options().has(OptionKey.TRANSIENT)) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "CREATE OR ALTER cannot change whether a table is TRANSIENT. Use CREATE OR REPLACE.");
        }
        DynamicTableDefinition next = SchemaEvolution.succeeding(old, declared);
        if (old.frozenWhere().isPresent() && next.frozenWhere().isPresent()) {
            refuseLoss(old.fields(), next.fields());
        }
        return next;
    }

    /** Refreshes never rewrite frozen rows, so giving a column a new type or name would lose its values in them. */
    private static void refuseLoss(List<Field> old, List<Field> next) {
        List<Field> gone =
                Lists.filter(old, field -> !Lists.map(next, Field::id).contains(field.id()));
        if (!gone.isEmpty() && !Lists.map(old, Field::id).containsAll(Lists.map(next, Field::id))) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "The frozen rows would lose their values of "
                            + Name.spell(gone.get(0).name())
                            + ". Keep its name and type, or drop and add columns in separate statements.");
        }
    }

    private static RefreshOptions standard(OperationContext context, Creation creation) {
        return new RefreshOptions(
                TargetLag.STANDARD,
                context.session().scope().warehouse(),
                Retention.inside(context.catalog(), creation.parent()),
                creation.inheritedOptions());
    }

    private static boolean loadsNow(Option option) {
        return switch (option.keyword()) {
            case "ON_CREATE" -> true;
            case "ON_SCHEDULE" -> false;
            default -> throw option.invalid("ON_CREATE or ON_SCHEDULE");
        };
    }

    private static void refuseUnversionedInputs(OperationContext context, BoundQuery bound, Create.DynamicTable body) {
        try {
            DynamicTableBinder.checkInputs(bound.plan());
        } catch (SqlException e) {
            throw e.at(body.query().tree().position());
        }
        for (Source.Table input : Plans.tables(bound.plan())) {
            if (context.catalog().byId(input.id()).isEmpty()) {
                context.notice("The dynamic table reads " + input.name() + ", not the temporary table that hides it.");
            }
        }
    }

    private static @Nullable String fullReason(
            Create statement, RefreshMode mode, BoundQuery bound, MaintainedQuery query) {
        if (mode == RefreshMode.FULL) {
            return "USER_SPECIFIED_FULL_REFRESH";
        }
        if (mode != RefreshMode.AUTO && query.obstacle().isPresent()) {
            throw query.obstacle().get().refusal(statement.name().toString(), bound.calls());
        }
        return query.obstacle().map(Obstacle::reason).orElse(null);
    }
}
