package dev.firn.actors.dynamic;

import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random graph takes writes, transactions, ticks and manual refreshes while messages are delayed, lost and
 * duplicated, actors crash and stale copies of them live on. Set {@code firn.seed} to repeat the choices of a run, and
 * {@code firn.seeds} for more runs.
 */
class SimulationTest {
    private static final int STEPS = 120;

    @RegisterExtension
    final Rig rig = new Rig();

    private Random random;
    private final List<String> bases = new ArrayList<>();
    private final List<String> dynamic = new ArrayList<>();
    private final Map<String, List<Long>> stamps = new HashMap<>();

    static LongStream seeds() {
        long first = Long.getLong("firn.seed", System.nanoTime());
        return LongStream.range(first, first + Long.getLong("firn.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRefreshReflectsTheBaseTablesAtItsTimestamp(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        System.out.println("Simulation seed " + seed);
        buildGraph();
        Random faults = new Random(random.nextLong());
        rig.delay = () -> faults.nextInt(20) == 0 ? 1 + faults.nextInt(20) : 0;
        rig.network = (to, message) -> switch (faults.nextInt(40)) {
            case 0 -> 0;
            case 1, 2 -> 2;
            default -> 1;
        };
        List<CompletableFuture<?>> manual = new ArrayList<>();
        for (int i = 0; i < STEPS; i++) {
            step(manual);
        }
        rig.network = (to, message) -> 1;

        long end = stamps.values().stream().flatMap(List::stream).reduce(0L, Math::max);
        eventually().until(() -> {
            rig.clock.advance(200_000);
            return manual.stream().allMatch(CompletableFuture::isDone)
                    && rig.status(dynamic.get(dynamic.size() - 1)).dataTimestamp() > end;
        });
        manual.forEach(CompletableFuture::join);
        for (FakeQueries.Started refresh : rig.queries.started) {
            refresh.reflects()
                    .forEach((base, versions) -> assertThat(versions)
                            .as("seed %d", seed)
                            .containsExactly(versionAt(base, refresh.task().dataTimestamp())));
        }
        for (String table : dynamic) {
            long timestamp = rig.refresh(table).dataTimestamp();
            rig.queries
                    .reflectedBy(rig.version(table))
                    .forEach((base, versions) -> assertThat(versions).containsExactly(versionAt(base, timestamp)));
        }
        bases.forEach(base ->
                assertThat(rig.version(base).rows()).isEqualTo(stamps.get(base).size()));
    }

    private void buildGraph() {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            bases.add(rig.table("B" + i));
            stamps.put(bases.get(i), new ArrayList<>());
            names.add("B" + i);
        }
        for (int i = 0; i < 6; i++) {
            Double lag = i == 5 || random.nextBoolean() ? pick(List.of(0.1, 0.5, 1.0, 2.0, 4.0)) : null;
            dynamic.add(rig.dynamicTable("D" + i, lag, names.get(names.size() - 1) + " " + pick(names)));
            names.add("D" + i);
        }
    }

    private void step(List<CompletableFuture<?>> manual) {
        switch (random.nextInt(12)) {
            case 0, 1, 2 -> write(List.of(pick(bases)));
            case 3 -> write(bases);
            case 4 -> {
                String table = pick(dynamic);
                long lastWrite = stamps.get(bases.get(2)).stream().reduce(0L, Math::max);
                manual.add(rig.async(
                        () -> assertThat(rig.refresh(table).dataTimestamp()).isGreaterThanOrEqualTo(lastWrite)));
            }
            case 5 -> rig.crash(anyActor());
            case 6 -> rig.abandon(anyActor());
            default -> rig.clock.advance(random.nextInt(400_000));
        }
    }

    private void write(List<String> tables) {
        CompletableFuture<Long> commit = rig.async(() ->
                rig.tables().commit(tables.stream().collect(Collectors.toMap(table -> table, table -> rig.row()))));
        try {
            long stamp = Await.answer(commit);
            tables.forEach(table -> stamps.get(table).add(stamp));
        } catch (SqlException aborted) {
            assertThat(aborted.code()).isEqualTo(ErrorCode.CONFLICT);
        }
    }

    private Address<?> anyActor() {
        return switch (random.nextInt(6)) {
            case 0 -> Address.CATALOG;
            case 1 -> Address.warehouse(rig.warehouse());
            case 2 -> Address.table(pick(bases));
            default -> Address.dynamicTable(pick(dynamic));
        };
    }

    private long versionAt(String base, long timestamp) {
        return 1 + stamps.get(base).stream().filter(stamp -> stamp <= timestamp).count();
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
