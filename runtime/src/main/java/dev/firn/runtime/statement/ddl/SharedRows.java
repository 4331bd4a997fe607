package dev.firn.runtime.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Snapshot;
import dev.firn.persistence.table.Clones;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.write.LoadedFiles;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lets new tables share the files of existing ones, at their current version or a past one. */
public final class SharedRows {
    private final Engine engine;
    private final QueryExecutor queries;
    private final OperationContext context;
    private final Expr.@Nullable Literal point;

    public SharedRows(
            Engine engine, QueryExecutor queries, OperationContext context, Relation.@Nullable TimeTravel travel) {
        this.engine = engine;
        this.queries = queries;
        this.context = context;
        point = travel == null
                ? null
                : new Expr.Literal(
                        queries.constant(context, queries.binder(context).instant(travel), "The point of AT or BEFORE"),
                        SqlType.TIMESTAMP_LTZ);
    }

    /** The table that a CLONE or a BACKFILL FROM names, if the role may copy it. */
    public static CatalogObject source(OperationContext context, Name name) {
        CatalogObject source = context.names().requireAny(ObjectKind.TABLE, name);
        if (source.kind() != ObjectKind.DYNAMIC_TABLE) {
            context.names().require(ObjectKind.TABLE, name);
        }
        refuseShared(context, source, name);
        return context.names().check(Privilege.SELECT, source, name.position());
    }

    static void refuseShared(OperationContext context, CatalogObject source, Name name) {
        if (context.catalog().rights().isForeign(source) || Shares.isImported(source)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    name + " comes from a share, and cannot be cloned. Use CREATE TABLE ... AS.",
                    name.position());
        }
    }

    /** Whether the object had been created by that point. */
    boolean existed(CatalogObject object) {
        return point == null || !(point.value() instanceof Instant instant) || Micros.of(instant) >= object.createdOn();
    }

    /** Gives each draft its source's rows and record of loaded files. Base tables are all read at one timestamp. */
    void cloneInto(Map<CatalogObject, CatalogObject> sources) {
        List<CatalogObject> base = Lists.filter(sources.values(), source -> source.kind() == ObjectKind.TABLE);
        try (Snapshot snapshot = engine.node().tables().readSealed(base)) {
            sources.forEach((draft, source) -> {
                context.progress().cancellation().check();
                context.progress().activity("Cloning " + source.name());
                if (draft.definition() instanceof DynamicTableDefinition) {
                    cloneDynamic(draft, source);
                } else if (source.kind() == ObjectKind.TABLE) {
                    engine.node().tables().adopt(share(snapshot, source, draft), context.startedAt());
                    new LoadedFiles(engine)
                            .inherit(
                                    context,
                                    draft,
                                    source,
                                    Math.min(
                                            snapshot.timestamp(),
                                            instant(source).orElse(Long.MAX_VALUE)));
                } else {
                    engine.node().tables().adopt(share(source, draft), context.startedAt());
                }
            });
        }
    }

    private void cloneDynamic(CatalogObject draft, CatalogObject source) {
        DynamicTables tables = engine.node().dynamicTables();
        boolean suspended = draft.kind() == ObjectKind.DYNAMIC_TABLE;
        try (Snapshot snapshot = tables.read(source.id())) {
            tables.adopt(
                    share(snapshot, source, draft),
                    Math.min(snapshot.timestamp(), instant(source).orElse(Long.MAX_VALUE)),
                    suspended);
        } catch (SqlException e) {
            if (e.code() != ErrorCode.NOT_INITIALIZED) {
                throw e;
            }
            tables.adopt(Version.empty(draft.id()), null, suspended);
        }
    }

    /** The source's rows as a first version of the draft. */
    public Version share(CatalogObject source, CatalogObject draft) {
        try (Snapshot snapshot = engine.node().tables().read(List.of(source))) {
            return share(snapshot, source, draft);
        }
    }

    private Version share(Snapshot snapshot, CatalogObject source, CatalogObject draft) {
        TableStore store = engine.store();
        Version latest = requireNonNull(snapshot.versions().get(source.id()));
        OptionalLong instant = instant(source);
        return new Clones(store, engine.executor())
                .of(
                        instant.isPresent() ? store.at(latest, instant.getAsLong()) : latest,
                        draft.id(),
                        context.startedAt(),
                        context.progress().cancellation());
    }

    private OptionalLong instant(CatalogObject source) {
        return queries.instant(
                context, new Source.Table(source.id(), context.names().qualified(source), point));
    }
}
