package dev.firn.actors.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import com.typesafe.config.ConfigFactory;
import dev.firn.actors.client.Catalogs;
import dev.firn.actors.client.DynamicTables;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.Tables;
import dev.firn.actors.client.Tasks;
import dev.firn.actors.client.Warehouses;
import dev.firn.actors.entity.Histories;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.protocol.WarehouseStatus;
import dev.firn.actors.time.ManualClock;
import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.Membership;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * All the actors on a real journal, with a manual clock, fake workers and a network that a test can disturb. Every
 * message is serialized on delivery, and the serializer refuses one over 64 KiB.
 */
public final class Rig implements BeforeEachCallback, AfterEachCallback, Membership {
    public static final CompletionStage<?> NEVER = new CompletableFuture<>().minimalCompletionStage();

    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    public record Sent(Address<?> to, Message message) {}

    public final ManualClock clock = new ManualClock();
    public final FakeStorage storage = new FakeStorage(this::journal);
    public final FakeQueries queries = new FakeQueries(clock::now, storage);

    /** A message is listed in one step with its delivery, so what a test sends after seeing it arrives behind it. */
    public final List<Sent> sent = Collections.synchronizedList(new ArrayList<>());

    public final List<Throwable> oversized = new CopyOnWriteArrayList<>();
    /** How many times each message is delivered. */
    public volatile ToIntBiFunction<Address<?>, Message> network = (to, message) -> 1;

    /** For how many milliseconds each message is delayed. Those behind it to the same address wait too. */
    public volatile IntSupplier delay = () -> 0;

    private final Map<Address<?>, CompletableFuture<?>> lanes = new ConcurrentHashMap<>();
    private final ExecutorService clients = Executors.newCachedThreadPool();
    private Path folder;
    private volatile String name;
    private ActorTestKit kit;
    private ActorRef<LocalRouter.Order> router;
    private Journal journal;
    private Messenger messenger;
    private volatile NodeAssembly assembly;
    private NodeMaintenance maintenance;
    private String warehouse;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("firn-actors");
        start();
        warehouse = add(FakeQueries.object("WH", new Definition.Warehouse(0, StoredOptions.NONE)));
        // It would otherwise start, and flush the histories, at some moment of the test.
        warehouseStatus();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        stop();
        clients.shutdownNow();
        com.google.common.io.MoreFiles.deleteRecursively(
                folder, com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
        assertThat(oversized).isEmpty();
    }

    private void start() {
        name = CatalogObject.newId();
        kit = ActorTestKit.create(
                ConfigFactory.load(ConfigFactory.parseString("""
                        akka.actor.serialize-messages = on
                        akka.log-dead-letters = off
                        akka.actor.testkit.typed.single-expect-default = 2m
                        akka.actor.testkit.typed.default-timeout = 2m
                        akka.actor.testkit.typed.system-shutdown-default = 2m
                        """).withFallback(NodeAssembly.config())));
        router = kit.spawn(LocalRouter.create(address -> assembly.behavior(address)));
        journal = Journal.open(folder.resolve("journal"));
        messenger = new Messenger(kit.system(), this::route, Duration.ofMillis(100));
        NodeSettings settings = settings(folder, folder.resolve("local"));
        assembly = new NodeAssembly(kit.system(), this, messenger, clock, journal, settings, queries, storage);
        assembly.services.catalog().current();
        maintenance = new NodeMaintenance(assembly.services, Duration.ofMillis(200));
    }

    private void route(Address<?> to, Message message) {
        try {
            akka.serialization.SerializationExtension.get(kit.system())
                    .findSerializerFor(message)
                    .toBinary(message);
        } catch (IllegalArgumentException tooLarge) {
            oversized.add(tooLarge);
        }
        synchronized (sent) {
            sent.add(new Sent(to, message));
            for (int copies = network.applyAsInt(to, message); copies > 0; copies--) {
                deliver(to, message);
            }
        }
    }

    private void deliver(Address<?> to, Message message) {
        Runnable arrival = () ->
                router.tell(new LocalRouter.Order(actors -> actors.actor(to).tell(message)));
        int millis = delay.getAsInt();
        lanes.compute(to, (address, lane) -> {
            CompletableFuture<?> ahead = lane == null ? CompletableFuture.allOf() : lane;
            return millis == 0
                    ? ahead.thenRun(arrival)
                    : ahead.thenRunAsync(arrival, CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS));
        });
    }

    private void stop() {
        storage.checkpointGate.complete(null);
        maintenance.stop();
        messenger.close();
        kit.shutdownTestKit();
        maintenance.close();
        assembly.close();
        journal.close();
    }

    /** Stops the node, and starts another on the same folder. */
    public void restart() {
        stop();
        start();
    }

    /** Stops one actor. The next message to it starts it again. */
    public void crash(Address<?> address) {
        kit.createTestProbe().expectTerminated(withRouter(actors -> actors.crash(address)));
    }

    /** Turns the running actor into a stale copy, which only the result still reaches. */
    public ActorRef<Message> abandon(Address<?> address) {
        return withRouter(actors -> actors.abandon(address));
    }

    private <T> T withRouter(Function<LocalRouter, T> action) {
        CompletableFuture<T> result = new CompletableFuture<>();
        router.tell(new LocalRouter.Order(actors -> result.complete(action.apply(actors))));
        return result.join();
    }

    /** Waits until the actor has taken all that was sent to it, and has no work left on a worker. */
    public void awaitIdle(Address<?> address) {
        Await.answer(messenger
                .waitFor(address.lifecycle(), Lifecycle.AwaitIdle::new)
                .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    }

    /** An embedded node, with {@code journal} and {@code catalog} in a folder that only its cluster uses. */
    static NodeSettings settings(Path shared, Path local) {
        return new NodeSettings(
                new Attachments(new FolderStore(), shared.resolve("catalog")),
                () -> Journal.open(shared.resolve("journal")),
                local,
                ClusterSettings.embedded(String.valueOf(local.getFileName())));
    }

    public static ConditionFactory eventually() {
        return Awaitility.await().atMost(TIMEOUT).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    public <T> CompletableFuture<T> async(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, clients).orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }

    public <T> TestProbe<T> probe() {
        return kit.createTestProbe();
    }

    public <M extends Message> List<M> sent(Address<?> to, Class<M> type) {
        return List.copyOf(sent).stream()
                .filter(one -> one.to().equals(to) && type.isInstance(one.message()))
                .map(one -> type.cast(one.message()))
                .toList();
    }

    public Path folder() {
        return folder;
    }

    public Messenger messenger() {
        return messenger;
    }

    public Services services() {
        return assembly.services;
    }

    public Journal journal() {
        return journal;
    }

    public long events(Address<?> address) {
        return journal.highest(address.toString());
    }

    public Catalogs catalogs() {
        return assembly.catalogs;
    }

    public Tables tables() {
        return assembly.tables;
    }

    public DynamicTables dynamicTables() {
        return assembly.dynamicTables;
    }

    public Tasks tasks() {
        return assembly.tasks;
    }

    public Warehouses warehouses() {
        return assembly.warehouses;
    }

    public Histories histories() {
        return assembly.services.histories();
    }

    public WarehouseStatus warehouseStatus() {
        return warehouses().status(List.of(warehouse)).get(warehouse);
    }

    public String warehouse() {
        return warehouse;
    }

    public String add(CatalogObject object) {
        catalogs().update(catalog -> catalog.with(object));
        return object.id();
    }

    public void drop(String id) {
        catalogs().update(catalog -> catalog.without(id));
    }

    public void redefine(String id, Definition definition) {
        catalogs().update(catalog -> {
            CatalogObject old = catalog.byId(id).orElseThrow();
            return catalog.with(new CatalogObject(id, old.parent(), old.name(), 0, old.owner(), null, definition));
        });
    }

    public String table(String tableName) {
        return add(FakeQueries.table(tableName));
    }

    /** Creates a dynamic table as CREATE does, and waits until it has set its alarm. */
    public String dynamicTable(String tableName, @Nullable Number lagSeconds, String inputs) {
        CatalogObject table = FakeQueries.dynamicTable(tableName, lagSeconds, inputs);
        try (Catalogs.Draft draft = catalogs().draft(table)) {
            dynamicTables().refresh(List.of(table.id()), Trigger.CREATION, NEVER);
            add(table);
        }
        status(table.id());
        return table.id();
    }

    public TableWrite row() {
        return TableWrite.of(FakeQueries.row(clock.now()));
    }

    public long insert(String table) {
        return tables().commit(Map.of(table, row()));
    }

    public Snapshot read(String... ids) {
        Catalog catalog = catalogs().current();
        return tables().read(
                        Stream.of(ids).map(id -> catalog.byId(id).orElseThrow()).toList());
    }

    public Version version(String table) {
        try (Snapshot snapshot = read(table)) {
            return snapshot.versions().get(table);
        }
    }

    public RefreshRecord refresh(String table) {
        return dynamicTables().refresh(List.of(table), Trigger.MANUAL, NEVER).get(0);
    }

    public DynamicTableStatus status(String table) {
        return dynamicTables().status(List.of(table)).get(table);
    }

    /** Oldest first. */
    public List<RefreshRecord> history(String table) {
        List<RefreshRecord> history =
                new ArrayList<>(dynamicTables().history(table, status(table), 0, refresh -> true, 10_000));
        Collections.reverse(history);
        return history;
    }

    /** Waits until the table's history has an ended row for the timestamp. */
    public RefreshRecord ended(String table, long timestamp) {
        return eventually()
                .until(
                        () -> history(table).stream()
                                .filter(refresh -> refresh.dataTimestamp() == timestamp && refresh.endedAt() != null)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    public static void assertRefused(ErrorCode code, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SqlException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    @Override
    public String self() {
        return name;
    }

    @Override
    public boolean isMember(String node) {
        return node.equals(name);
    }

    @Override
    public boolean leads() {
        return true;
    }

    @Override
    public boolean everShared() {
        return false;
    }
}
