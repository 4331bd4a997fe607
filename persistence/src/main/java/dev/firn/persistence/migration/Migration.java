package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings data of format 1 to format 2, before any actor starts. It first marks the data as new, so that the last release
 * refuses it. Each actor is then switched by one transaction of the journal, and the old files go last. So after a crash
 * at any point, the next start goes on from the actor that was under way.
 *
 * @param root of the store
 */
public record Migration(Journal journal, TableMaintenance tables, Attachments catalogFiles, Path root) {
    private static final Logger LOG = LoggerFactory.getLogger(Migration.class);

    /** Far longer than the lease's holder takes to renew it. */
    private static final Duration LEASE_TIME = Duration.ofSeconds(15);

    /** The nodes of the last release renew their cluster's heartbeat every three seconds at most. */
    private static final Duration HEARTBEAT_TIME = Duration.ofSeconds(5);

    /** A heartbeat this old is that of a stopped cluster, even if its clock was off. */
    private static final Duration LONG_DEAD = Duration.ofMinutes(2);

    /**
     * Returns once the data is of format 2, whichever node has converted it.
     *
     * @param alone whether the node has the data to itself, and so waits for no other
     * @param markFolder marks the node's data folder as of format 2
     */
    public void run(boolean alone, Runnable markFolder) {
        boolean old = isOld();
        if (old) {
            refuseRunningNodes();
        }
        markFolder.run();
        // A paused node of the last release can append nothing to the new tables.
        journal.upgrade();
        if (old) {
            MigrationLease.begin(journal);
            DeploymentId.markCurrent(store(), root);
        }
        if (MigrationLease.isUnfinished(journal)) {
            LOG.info("Upgrading the data to format 2");
            try (MigrationLease lease = new MigrationLease(journal)) {
                while (lease.acquire(alone ? Duration.ZERO : LEASE_TIME)) {
                    try {
                        convertAll(lease);
                    } catch (SqlException e) {
                        // Another node may have taken over, and changed what this one was reading.
                        if (lease.isHeld()) {
                            throw e;
                        }
                    }
                }
            }
            LOG.info("The data is of format 2");
        }
    }

    /** Whether nothing is left to migrate. The store is marked only once the journal says that a migration has begun. */
    public static boolean isDone(Journal journal, Store store, Path root) {
        return DeploymentId.isCurrent(store, root) && !MigrationLease.isUnfinished(journal);
    }

    private Store store() {
        return catalogFiles.store();
    }

    private boolean isOld() {
        return !DeploymentId.isCurrent(store(), root);
    }

    private void refuseRunningNodes() {
        Register roster = new Register(journal, "roster");
        long first = roster.read().at("/sign/at").asLong();
        Stopwatch watched = Stopwatch.createStarted();
        while (System.currentTimeMillis() - first < LONG_DEAD.toMillis()
                && watched.elapsed().compareTo(HEARTBEAT_TIME) < 0) {
            Uninterruptibles.sleepUninterruptibly(HEARTBEAT_TIME.dividedBy(25));
            // Nodes of this release sign too, but only once the store is marked.
            if (roster.read().at("/sign/at").asLong() != first && isOld()) {
                throw new SqlException(
                        ErrorCode.DATA_FOLDER_IN_USE,
                        "Nodes of an earlier Firn are running on this data, which is left as it is. Stop them all,"
                                + " and start this node again.");
            }
        }
    }

    /** Stops early if the lease is lost. */
    private void convertAll(MigrationLease lease) {
        // The other entries are registers, which stay as they are.
        List<String> actors = Lists.filter(journal.actors(), name -> name.contains("-"));
        Map<String, Long> decisions = decisions(Lists.filter(actors, name -> name.startsWith("coordinator-")));
        LoadConversion loads = new LoadConversion(store(), root, new StageConversion(store(), root).run());
        for (String name : actors) {
            OldActor actor = OldActor.read(journal, name);
            if (!lease.isHeld()) {
                return;
            }
            if (!actor.isConverted()) {
                convert(actor, decisions, loads);
            }
        }
        for (String name : actors) {
            OldActor actor = OldActor.read(journal, name);
            // What is left of a damaged table may yet be of use to its owner.
            if (List.of("table", "dynamic").contains(actor.kind()) && !OldContents.isUnreadable(actor.state())) {
                new OldFolder(tables.store().folders(), tables.executor(), actor.id()).deleteOldFiles();
                loads.deleteOldFiles(actor.id());
            }
        }
        Io.run(
                () -> CatalogConversion.deleteOldFiles(catalogFiles),
                e -> Io.failure(e, "Cannot delete from " + catalogFiles.folder() + ": " + e.getMessage()));
        lease.finish();
    }

    private void convert(OldActor actor, Map<String, Long> decisions, LoadConversion loads) {
        switch (actor.kind()) {
            case "catalog" -> new CatalogConversion(actor, catalogFiles).run();
            case "table" -> new TableConversion(actor).run(tables, decisions, loads);
            case "dynamic" -> new DynamicTableConversion(actor).run(tables);
            default -> actor.relabel();
        }
    }

    /** The stamps of committed transactions. A coordinator forgets one only after all its tables have applied it. */
    private Map<String, Long> decisions(List<String> coordinators) {
        Map<String, Long> stamps = new HashMap<>();
        for (String name : coordinators) {
            OldActor coordinator = OldActor.read(journal, name);
            ObjectNode decided = coordinator.state().withObjectProperty("open");
            for (OldActor.Change change : coordinator.changes()) {
                decided.set(
                        change.fields().path("transaction").asText(),
                        change.fields().path("decision"));
            }
            decided.forEachEntry((transaction, decision) -> {
                if (decision.has("stamp")) {
                    stamps.put(transaction, decision.path("stamp").asLong());
                }
            });
        }
        return stamps;
    }
}
