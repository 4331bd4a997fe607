package dev.firn.runtime.node;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.firn.actors.catalog.CatalogActor;
import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.check.Findings;
import dev.firn.actors.check.Scrub;
import dev.firn.actors.dynamic.DynamicTableActor;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.stored.StoredTable;
import dev.firn.actors.table.TableActor;
import dev.firn.persistence.backup.DeploymentData;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalDamage;
import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.persistence.load.stage.StagedVersion;
import dev.firn.persistence.manifest.CommitLog;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.OriginalFiles;
import dev.firn.persistence.table.TableAudit;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads every stored byte, and follows the references from the catalog to each table's files, to find the lost ones too.
 * It writes nothing and holds nothing, so nodes may be running: a file counts as lost only if it is still needed afterwards.
 */
public final class DataCheck implements Scrub.Pass {
    private static final String JOURNAL = "";
    private static final String CATALOG = "catalog";
    private static final String TABLES = "tables";

    private final DeploymentData data;
    private final Journal journal;
    private final OriginalFiles originals;
    private final TableAudit audit;
    private final LongSupplier clock;
    private final Supplier<CatalogState> inMemory;
    private CatalogState catalog = CatalogState.EMPTY;

    /** The clock gives microseconds since the epoch. */
    public DataCheck(DeploymentData data, LongSupplier clock) {
        this(data, clock, () -> CatalogState.EMPTY);
    }

    /** For a running node, whose catalog it shares once it has read the stored one, so as not to hold a second. */
    public DataCheck(DeploymentData data, LongSupplier clock, Supplier<CatalogState> inMemory) {
        this.inMemory = inMemory;
        this.data = data;
        this.clock = clock;
        journal = data.journal();
        originals = new OriginalFiles(data.store(), data.root());
        audit = new TableAudit(originals, data.root().resolve(TABLES), CommitLog.in(data::journal));
    }

    /** Takes every step. */
    public Findings run() {
        return steps().values().stream().map(Supplier::get).reduce(Findings.NONE, Findings::plus);
    }

    @Override
    public NavigableMap<String, Supplier<Findings>> steps() {
        NavigableMap<String, Supplier<Findings>> steps = new TreeMap<>();
        steps.put(JOURNAL, this::checkJournal);
        if (data.isCurrent()) {
            List<Damage> unreadable = readCatalog();
            steps.put(CATALOG, () -> new Findings(0, 0, unreadable));
            Stream.concat(
                            catalog.catalog().objects().stream(),
                            catalog.catalog().dropped().stream().map(Dropped::object))
                    .filter(object -> Address.ofTable(object).isPresent())
                    .forEach(table -> steps.put(TABLES + "/" + table.id(), () -> checkReferences(table)));
        }
        for (Path file : Io.get(data::files, DataCheck::unlisted)) {
            String name = data.root().relativize(file).toString();
            steps.put(name, () -> checkStored(data.root().resolve(name)));
        }
        steps.replaceAll((name, step) -> () -> named(step.get()));
        return steps;
    }

    private Findings checkStored(Path file) {
        return checkFile(file).plus(checkWitnessed(file));
    }

    private Findings named(Findings found) {
        return new Findings(found.files(), found.bytes(), Lists.map(found.damage(), catalog::named));
    }

    private Findings checkJournal() {
        List<Damage> found = new ArrayList<>();
        LongAdder bytes = new LongAdder();
        List<Damage> fatal = orDamage(() -> {
            journal.check(entry -> found.add(damage(entry)), page -> {
                CancelScope.current().check();
                bytes.add(page);
            });
            return List.of();
        });
        return new Findings(0, bytes.sum(), Lists.concat(found, fatal));
    }

    /** A commit's owner is its table's id, and an event's is its actor's name, which ends in that. */
    private Damage damage(JournalDamage entry) {
        String id = entry.owner().substring(entry.owner().indexOf('-') + 1);
        return catalog.find(id).flatMap(Address::ofTable).isPresent()
                ? Damage.ofTable(id, "in the journal, " + entry.what())
                : entry.asDamage();
    }

    /** A new image may replace the files of a log while they are read. */
    private List<Damage> readCatalog() {
        Attachments files = new Attachments(originals, data.root().resolve(CATALOG));
        return lasting(() -> orDamage(() -> {
            CatalogState stored = CatalogReplica.stateOf(CatalogActor.storedLog(journal), files);
            CatalogState known = inMemory.get();
            catalog = known.revision() == stored.revision() ? known : stored;
            return List.of();
        }));
    }

    private Findings checkFile(Path file) {
        OriginalFiles.Verdict verdict;
        try {
            verdict = originals.inspect(file);
        } catch (SqlException e) {
            // A bad sector must not keep the check from the other files. A store that is down fails the listing too.
            CancelScope.current().check();
            Io.get(() -> originals.list(requireNonNull(file.getParent())), DataCheck::unlisted);
            String state = "cannot be read (" + Throwables.getRootCause(e).getMessage() + ")";
            return new Findings(1, 0, List.of(Damage.ofFile(data.root(), file, state)));
        }
        if (verdict.lost()) {
            return Findings.NONE;
        }
        verdict.damage().ifPresent(damage -> data.store().distrust(List.of(file)));
        return new Findings(1, verdict.bytes(), verdict.damage().stream().toList());
    }

    /** Only its witness says that a stage has a file. That is deleted first, so it is looked for last. */
    private Findings checkWitnessed(Path file) {
        Optional<Path> lost = StagedVersion.witnessedBy(file.toString())
                .map(version -> Path.of(version.name()))
                .filter(staged -> !exists(staged) && exists(file));
        return new Findings(
                0,
                0,
                lost.map(staged -> Damage.ofFile(data.root(), staged, Damage.LOST)).stream()
                        .toList());
    }

    private boolean exists(Path file) {
        return Io.get(() -> originals.list(requireNonNull(file.getParent())), DataCheck::unlisted)
                .contains(String.valueOf(file.getFileName()));
    }

    private Findings checkReferences(CatalogObject table) {
        List<Damage> found = lasting(() -> orDamage(() -> missing(table)));
        return new Findings(0, 0, found.isEmpty() || isPurged(table) ? List.of() : found);
    }

    private boolean isPurged(CatalogObject table) {
        CatalogState before = catalog;
        boolean purged = readCatalog().isEmpty()
                && catalog.find(table.id()).isEmpty()
                && catalog.catalog().dropped(table.id()).isEmpty();
        catalog = before;
        return purged;
    }

    private List<Damage> missing(CatalogObject table) {
        StoredTable stored = table.definition() instanceof DynamicTableDefinition
                ? DynamicTableActor.stored(journal, table.id())
                : TableActor.stored(journal, table.id());
        Path folder = audit.root().resolve(table.id());
        List<Path> needed = new ArrayList<>(Lists.map(audit.files(stored.version()), folder::resolve));
        Offset loads = stored.offsets().getOrDefault(Offset.LOADS, Offset.NONE);
        Instant now = Micros.toInstant(clock.getAsLong());
        needed.addAll(new LoadMemory(originals, folder, loads.value(), loads.stamp(), now).files());
        if (table.definition() instanceof Definition.Stream stream) {
            Offset moved = stored.offsets().getOrDefault(Offset.STREAM, Offset.NONE);
            needed.addAll(new UnloadOutbox(originals, folder)
                    .files(stream.offset().orLater(moved.value()).unload()));
        }
        Set<Path> present = Set.copyOf(Io.get(() -> originals.walk(folder), DataCheck::unlisted));
        return Lists.map(Lists.minus(needed, present), file -> Damage.ofFile(data.root(), file, Damage.LOST));
    }

    /** What a look finds twice. Nothing is deleted before the state has let go of it, so the second look excuses that. */
    private static List<Damage> lasting(Supplier<List<Damage>> look) {
        List<Damage> first = look.get();
        return first.isEmpty() ? first : Lists.filter(look.get(), first::contains);
    }

    private static List<Damage> orDamage(Supplier<List<Damage>> look) {
        try {
            return look.get();
        } catch (SqlException e) {
            return List.of(Damage.behind(e).orElseThrow(() -> e));
        }
    }

    private static SqlException unlisted(IOException cause) {
        return Io.failure(cause, "Cannot list the store's files: " + cause.getMessage());
    }
}
