package dev.firn.runtime.query;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.definition.MaterializedViews;
import dev.firn.planner.definition.MaterializedViews.Known;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.matching.Offer;
import dev.firn.planner.matching.ViewMatching;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The materialized views of one run: those that its plans name, and those that can answer parts of them. A view's rows
 * are read only when they reflect the very version of the table that the statement reads. Otherwise the table is read,
 * so no lag, failure or open transaction can change a result.
 */
public final class Materializations implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Materializations.class);

    private final Engine engine;
    private final OperationContext context;
    private final List<Plan> plans;
    private final List<Known> known;
    private final boolean anyView;
    private final Map<Plan.Scan, Plan> expansions = new HashMap<>();
    private final Map<Known, Snapshot> held = new LinkedHashMap<>();

    Materializations(Engine engine, OperationContext context, List<Plan> plans) {
        this.engine = engine;
        this.context = context;
        this.plans = plans;
        MaterializedViews.Gathered views =
                engine.materializedViews().in(context.view().lasting());
        this.known = views.usable();
        this.anyView = views.any();
    }

    /** For EXPLAIN: the views that a query would read if they were current, as far as the role sees them. */
    public static List<CatalogObject> chosenFor(Engine engine, OperationContext context, Plan plan) {
        Materializations views = new Materializations(engine, context, List.of(plan));
        return Lists.filter(
                Lists.map(views.wanted(), Known::view), context.catalog().rights()::sees);
    }

    /** The plans as they are without any view. Their tables are those that the statement must hold. */
    List<Plan> overTables() {
        return Lists.map(plans, plan -> rewritten(plan, List.of()));
    }

    /** Brings the views that can help up to date, and adds their versions to those of the tables. */
    void catchUp(Snapshot tables, Map<Source.Table, Version> versions) {
        for (Known view : wanted()) {
            Version committed =
                    Objects.requireNonNull(tables.versions().get(view.base().id()));
            if (versions.entrySet().stream()
                    .allMatch(read ->
                            !isPresent(read.getKey(), view) || read.getValue().equals(committed))) {
                hold(view, committed.number());
            }
        }
        // A writer may have got in between. A later version is as good when the statement reads nothing else.
        if (sources().size() > 1) {
            Lists.filter(
                            held.keySet(),
                            view -> consumed(view)
                                    != Objects.requireNonNull(tables.versions()
                                                    .get(view.base().id()))
                                            .number())
                    .forEach(view -> Objects.requireNonNull(held.remove(view)).close());
        }
        for (Source source : sources()) {
            held.forEach((view, snapshot) -> {
                if (source instanceof Source.Table table
                        && table.id().equals(view.view().id())) {
                    versions.put(
                            table, Objects.requireNonNull(snapshot.versions().get(table.id())));
                }
            });
        }
    }

    /** The plan as it is to run. */
    Plan rewritten(Plan plan) {
        return rewritten(plan, held.keySet());
    }

    /** The rows of the tables and views that are read, leaving out a table that views stand in for. */
    long rowsRead(Map<Source.Table, Version> versions) {
        Set<Source> read = sources();
        return versions.entrySet().stream()
                .filter(entry -> held.isEmpty() || read.contains(entry.getKey()))
                .mapToLong(entry -> entry.getValue().rows())
                .sum();
    }

    private static boolean isPresent(Source.Table table, Known view) {
        return table.asOf() == null && table.id().equals(view.base().id());
    }

    private List<Known> wanted() {
        if (known.isEmpty()) {
            return List.of();
        }
        Set<String> read = plans.stream()
                .flatMap(plan -> Plans.tables(rewritten(plan, known)).stream())
                .map(Source.Table::id)
                .collect(Collectors.toSet());
        return Lists.filter(known, view -> read.contains(view.view().id()));
    }

    private Set<Source> sources() {
        return held.isEmpty()
                ? Set.of()
                : plans.stream()
                        .flatMap(plan -> Plans.scans(rewritten(plan)).stream())
                        .map(Plan.Scan::source)
                        .collect(Collectors.toSet());
    }

    private void hold(Known view, long version) {
        String id = view.view().id();
        try {
            if (view.confirmed().get()) {
                held.put(view, engine.node().dynamicTables().readWithInputs(id));
                if (consumed(view) >= version) {
                    return;
                }
                Objects.requireNonNull(held.remove(view)).close();
            }
            engine.node()
                    .dynamicTables()
                    .refresh(List.of(id), Trigger.MANUAL, context.progress().cancelled());
            view.confirmed().set(true);
            held.put(view, engine.node().dynamicTables().readWithInputs(id));
            if (consumed(view) < version) {
                Objects.requireNonNull(held.remove(view)).close();
            }
        } catch (SqlException e) {
            context.progress().cancellation().check();
            LOG.debug("Reading the table of {}, which is behind", view.view().name(), e);
        }
    }

    /** The version of its table that a held view reflects; -1 if that table has been replaced. */
    private long consumed(Known view) {
        Version base = Objects.requireNonNull(held.get(view))
                .versions()
                .get(view.base().id());
        return base == null ? -1 : base.number();
    }

    private Plan rewritten(Plan plan, Collection<Known> usable) {
        if (!anyView) {
            return plan;
        }
        Rights rights = context.view().lasting().rights();
        List<Offer> offers = usable.stream()
                .filter(view -> !rights.isForeign(view.view()))
                .flatMap(view -> view.offer().stream())
                .toList();
        Set<String> ids = Set.copyOf(Lists.map(usable, view -> view.view().id()));
        Plan matched = ViewMatching.rewrite(plan, offers);
        return Plans.scans(matched).stream().noneMatch(scan -> viewOf(scan).isPresent())
                ? matched
                : Plans.rewrite(
                        matched,
                        operator -> operator instanceof Plan.Scan scan
                                ? viewOf(scan)
                                        .filter(view -> !ids.contains(view.id()))
                                        .map(view -> expansions.computeIfAbsent(scan, key -> expansion(key, view)))
                                        .orElse(scan)
                                : operator);
    }

    private Optional<CatalogObject> viewOf(Plan.Scan scan) {
        return scan.source() instanceof Source.Table table
                ? context.view()
                        .lasting()
                        .byId(table.id())
                        .filter(object -> object.kind() == ObjectKind.MATERIALIZED_VIEW)
                : Optional.empty();
    }

    /** Sealed, since its reader may have no privilege on the rows that the view leaves out. */
    private Plan expansion(Plan.Scan scan, CatalogObject view) {
        try {
            return Plans.sealed(
                    Plans.rename(MaterializedViews.query(context.view().lasting(), view), scan.columns()));
        } catch (SqlException e) {
            throw SqlException.causedBy(
                    e,
                    e.code(),
                    "Materialized view " + context.names().qualified(view) + " is invalid. "
                            + e.problem().message());
        }
    }

    @Override
    public void close() {
        held.values().forEach(Snapshot::close);
    }
}
