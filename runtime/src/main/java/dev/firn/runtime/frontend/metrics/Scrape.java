package dev.firn.runtime.frontend.metrics;

import com.google.common.collect.Multimaps;
import dev.firn.actors.metrics.DamageMetrics;
import dev.firn.actors.metrics.NodeMetrics;
import dev.firn.actors.metrics.TableMetrics;
import dev.firn.actors.metrics.WarehouseMetrics;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.index.IndexStatus;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.Identity;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * One reading of the actors that live on this node, as far as the caller may monitor them. It sends no message to any
 * of them. Each reading has its own registry, so that a renamed, moved or dropped table leaves no series behind.
 */
final class Scrape {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Catalog catalog;
    private final long now;

    private Scrape(Catalog catalog, long now) {
        this.catalog = catalog;
        this.now = now;
    }

    static String of(Node node, Identity caller) {
        Scrape scrape = new Scrape(caller.view(node.catalogs().current()), node.now());
        NodeMetrics nodeMetrics = node.metrics();
        nodeMetrics
                .tables()
                .forEach(table ->
                        scrape.monitored(table.id()).ifPresent(object -> scrape.table(object, table.sample())));
        nodeMetrics
                .warehouses()
                .forEach((id, warehouse) ->
                        scrape.monitored(id).ifPresent(object -> scrape.warehouse(object, warehouse)));
        // A key's index and the wider one that is to replace it make one series.
        Multimaps.index(node.indexes(), index -> List.of(index.table(), index.part(), index.key()))
                .asMap()
                .values()
                .forEach(alike -> scrape.indexes(List.copyOf(alike)));
        if (scrape.catalog.rights().allows(Privilege.MONITOR_NODES)) {
            scrape.node(nodeMetrics);
            scrape.damage(nodeMetrics.damage());
            scrape.housekeeping(node.housekeepingReads());
        }
        try {
            return scrape.registry.scrape();
        } finally {
            scrape.registry.close();
        }
    }

    private Optional<CatalogObject> monitored(String id) {
        Rights rights = catalog.rights();
        return catalog.byId(id)
                .filter(object -> !rights.isForeign(object)
                        && (rights.allows(Privilege.MONITOR_USAGE) || rights.allows(Privilege.MONITOR, object)));
    }

    private void table(CatalogObject object, TableMetrics.Sample table) {
        Tags tags = Tags.of("table", Name.spell(catalog.path(object)));
        TableMetrics.Status status = table.status();
        if (status.dataTimestamp() > 0) {
            gauge(
                    "firn.table.lag.seconds",
                    "Now minus the data timestamp, or minus the end of an idle time since",
                    tags,
                    Math.max(0, now - Math.max(status.dataTimestamp(), status.idleUntil())) / 1e6);
        }
        Optional.ofNullable(((DynamicTableDefinition) object.definition()).lagSeconds())
                .ifPresent(lag -> gauge("firn.table.target.lag.seconds", "The TARGET_LAG", tags, lag));
        gauge("firn.table.suspended", "1 if suspended in its own right", tags, status.suspended() ? 1 : 0);
        gauge(
                "firn.table.consecutive.failures",
                "Scheduled refreshes that have failed in a row",
                tags,
                status.failures());
        gauge("firn.table.rows", "Rows in the table", tags, status.version().rows());
        gauge(
                "firn.table.bytes",
                "The size of its files, hidden state included",
                tags,
                status.version().bytes());
        gauge("firn.table.inbox.commits", "Commits of its inputs that wait in its inbox", tags, table.inboxDepth());
        // Every series is there from the start, or Prometheus would miss its first increase.
        for (RefreshRecord.Action action : RefreshRecord.Action.values()) {
            refreshes(tags, action, table.succeeded().getOrDefault(action, 0L));
        }
        for (RefreshRecord.State state : RefreshRecord.State.values()) {
            if (state != RefreshRecord.State.SUCCEEDED && state != RefreshRecord.State.EXECUTING) {
                refreshes(tags, state, table.unsuccessful().getOrDefault(state, 0L));
            }
        }
        counter("firn.refresh.inserted.rows", "Rows that refreshes added", tags, table.inserted());
        counter("firn.refresh.deleted.rows", "Rows that refreshes removed", tags, table.deleted());
        counter(
                "firn.refresh.queued.seconds",
                "Time that refreshes waited for a slot",
                tags,
                table.queuedMicros() / 1e6);
        counter("firn.refresh.execution.seconds", "Time that refreshes ran", tags, table.executionMicros() / 1e6);
    }

    private void refreshes(Tags table, Enum<?> outcome, long count) {
        counter(
                "firn.refreshes",
                "Refreshes by their action, or by their state if they did not succeed",
                table.and("outcome", outcome.name().toLowerCase(Locale.ROOT)),
                count);
    }

    private void indexes(List<IndexStatus> alike) {
        IndexStatus first = alike.get(0);
        monitored(first.table()).ifPresent(table -> {
            Tags tags = Tags.of(
                    "table", Name.spell(catalog.path(table)), "part", String.valueOf(first.part()), "key", first.key());
            gauge("firn.index.bytes", "Its size on this node's disk", tags, Lists.sum(alike, IndexStatus::bytes));
            counter("firn.index.lookups", "Keys that it was asked for", tags, Lists.sum(alike, IndexStatus::lookups));
            counter("firn.index.found.rows", "Rows that it gave", tags, Lists.sum(alike, IndexStatus::rowsFound));
            counter("firn.index.scans", "Lookups that scanned instead", tags, Lists.sum(alike, IndexStatus::scans));
        });
    }

    private void housekeeping(Storage.Reads reads) {
        String name = "firn.housekeeping.read.bytes";
        String meaning = "Bytes read of the files that describe tables, and of those that were merged";
        counter(name, meaning, Tags.of("of", "descriptions"), reads.described());
        counter(name, meaning, Tags.of("of", "merges"), reads.merged());
    }

    private void warehouse(CatalogObject object, WarehouseMetrics warehouse) {
        Tags tags = Tags.of("warehouse", Name.spell(object.name()));
        gauge("firn.warehouse.clusters", "Clusters that run; 0 while suspended", tags, warehouse.clusters());
        gauge("firn.warehouse.slots", "The slots of those clusters", tags, warehouse.slots());
        gauge("firn.warehouse.running", "Slots in use", tags, warehouse.running());
        gauge("firn.warehouse.queued", "Queries and refreshes that wait for a slot", tags, warehouse.queued());
        counter("firn.warehouse.credits", "Credits used, at most a minute behind", tags, warehouse.credits());
    }

    private void node(NodeMetrics nodeMetrics) {
        FunctionTimer.builder(
                        "firn.journal.write",
                        nodeMetrics,
                        NodeMetrics::journalWrites,
                        NodeMetrics::journalNanos,
                        TimeUnit.NANOSECONDS)
                .description("Time until an actor's events were durable")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
    }

    private void damage(DamageMetrics damage) {
        Tags none = Tags.empty();
        counter("firn.scrub.checked.bytes", "Bytes that the scrub has checked", none, damage.scrubbedBytes());
        counter("firn.scrub.passes", "Passes over all data that the scrub has finished", none, damage.scrubPasses());
        gauge(
                "firn.scrub.damaged.objects",
                "What its latest pass found damaged or lost",
                none,
                damage.damagedObjects());
        counter(
                "firn.damage.reports",
                "Times that a statement, upkeep or the scrub met damage",
                none,
                damage.reports());
    }

    private void gauge(String name, String meaning, Tags tags, Number value) {
        Gauge.builder(name, () -> value).description(meaning).tags(tags).register(registry);
    }

    /** A counter refers weakly to what it reads, so it is given something that outlives it. */
    private void counter(String name, String meaning, Tags tags, Number value) {
        FunctionCounter.builder(name, this, scrape -> value.doubleValue())
                .description(meaning)
                .tags(tags)
                .register(registry);
    }
}
