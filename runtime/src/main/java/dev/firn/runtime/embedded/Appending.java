package dev.firn.runtime.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.firn.actors.api.Appended;
import dev.firn.actors.api.IdempotencyKey;
import dev.firn.actors.client.Tables;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.dml.DataChanges;
import dev.firn.runtime.write.BatchWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits an appender's batches, leaving out those that the table has had already. One thread commits at a time. */
final class Appending {
    private static final int ATTEMPTS = 5;

    /** Its columns go to the table's either by name or by place. */
    record Batch(Spool rows, boolean byName, @Nullable IdempotencyKey key, CompletableFuture<Appended> outcome) {
        boolean isLike(Batch other) {
            return byName == other.byName
                    && rows.schema().equals(other.rows.schema())
                    && rows.columns().equals(other.rows.columns());
        }
    }

    /** One of the two. */
    record Outcome(@Nullable Appended appended, @Nullable Throwable failure) {}

    private final Background background;
    private final Session session;
    private final Name table;
    private final BatchWriter writer;

    /** The sequences that failed, by producer. A later one must wait for them, or they would pass for duplicates. */
    private final Map<String, NavigableSet<Long>> owed = new HashMap<>();

    /** What the table last said, or was told. Another appender can only have moved it on, which a commit finds out. */
    private final Map<String, Offset> reached = new HashMap<>();

    private String tableId = "";

    Appending(Background background, Session session, Name table) {
        this.background = background;
        this.session = session;
        this.table = table;
        writer = new BatchWriter(background.services().writer());
    }

    private <T> T call(Function<OperationContext, T> work) {
        return background.call(session, "-- Append to " + table, work);
    }

    /** If the batches fail together, each half gets another chance, so that only the faulty ones fail in the end. */
    List<Outcome> commit(List<Batch> group) {
        try {
            return attempt(group);
        } catch (RuntimeException e) {
            boolean ofOne = e instanceof SqlException refusal
                    && (refusal.code().causedByData() || refusal.code() == ErrorCode.LIMIT_EXCEEDED);
            if (ofOne && group.size() > 1) {
                int half = group.size() / 2;
                return Lists.concat(commit(group.subList(0, half)), commit(group.subList(half, group.size())));
            }
            group.forEach(batch -> failed(batch.key()));
            return Collections.nCopies(group.size(), new Outcome(null, e));
        }
    }

    private List<Outcome> attempt(List<Batch> group) {
        for (int attempt = 1; ; attempt++) {
            try {
                return call(context -> write(context, group));
            } catch (SqlException e) {
                reached.clear();
                if (e.code() != ErrorCode.CONFLICT || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private List<Outcome> write(OperationContext context, List<Batch> group) {
        CatalogObject target = authorized(context);
        if (!target.id().equals(tableId)) {
            tableId = target.id();
            reached.clear();
        }
        Map<String, Long> highest = new LinkedHashMap<>();
        Set<IdempotencyKey> taken = new HashSet<>();
        List<Spool> spools = new ArrayList<>();
        List<Supplier<Outcome>> outcomes = new ArrayList<>();
        for (Batch batch : group) {
            IdempotencyKey key = batch.key();
            if (key != null && key.sequence() <= highest(key.producer(), highest)) {
                Offset stored = requireNonNull(reached.get(key.producer()));
                taken.add(key);
                outcomes.add(() -> stored.isUncertain() && key.sequence() <= sequence(stored)
                        ? new Outcome(null, uncertain(key.producer(), stored))
                        : appended(
                                0,
                                true,
                                requireNonNull(reached.get(key.producer())).stamp()));
            } else if (key != null && gapBefore(key, taken).isPresent()) {
                SqlException refusal = outOfTurn(key, gapBefore(key, taken).orElseThrow());
                outcomes.add(() -> {
                    failed(key);
                    return new Outcome(null, refusal);
                });
            } else {
                if (key != null) {
                    taken.add(key);
                    highest.put(key.producer(), key.sequence());
                }
                spools.add(batch.rows());
                outcomes.add(() ->
                        appended(batch.rows().rows(), false, context.progress().stamp()));
            }
        }
        insert(
                context,
                target,
                Lists.filter(spools, spool -> spool.rows() > 0),
                group.get(0).byName(),
                Lists.map(highest.entrySet(), last -> move(last.getKey(), last.getValue())));
        highest.forEach((producer, last) -> reached.put(
                producer, new Offset(Longs.toByteArray(last), context.progress().stamp())));
        settle(taken);
        return Lists.map(outcomes, Supplier::get);
    }

    private static Outcome appended(long rows, boolean duplicate, long stamp) {
        return new Outcome(new Appended(rows, duplicate, Micros.toInstant(stamp)), null);
    }

    private long highest(String producer, Map<String, Long> inGroup) {
        Tables tables = background.services().engine().node().tables();
        Offset stored = reached.computeIfAbsent(producer, key -> tables.offset(tableId, Offset.ofProducer(key)));
        return inGroup.getOrDefault(producer, sequence(stored));
    }

    /** A producer's offset is its highest sequence, in eight bytes. */
    private static long sequence(Offset offset) {
        return offset.isEmpty() ? -1 : Longs.fromByteArray(offset.value());
    }

    private OffsetMove move(String producer, long sequence) {
        byte[] expected = requireNonNull(reached.get(producer)).value();
        return new OffsetMove(Offset.ofProducer(producer), expected, Longs.toByteArray(sequence));
    }

    private void insert(
            OperationContext context,
            CatalogObject target,
            List<Spool> spools,
            boolean byName,
            List<OffsetMove> moves) {
        context.progress().metrics().runs("INSERT");
        context.recorded(() -> DataChanges.insertCount().row(writer.write(context, target, spools, byName, moves)));
    }

    private CatalogObject authorized(OperationContext context) {
        Names names = context.names();
        names.check(Privilege.INSERT, names.requireAny(ObjectKind.TABLE, table), table.position());
        return names.writable(table);
    }

    void check() {
        call(this::authorized);
    }

    OptionalLong lastSequence(String producer) {
        return call(context -> {
            Offset stored = background
                    .services()
                    .engine()
                    .node()
                    .tables()
                    .offset(authorized(context).id(), Offset.ofProducer(producer));
            if (stored.isUncertain()) {
                throw uncertain(producer, stored);
            }
            return stored.isEmpty() ? OptionalLong.empty() : OptionalLong.of(sequence(stored));
        });
    }

    private SqlException uncertain(String producer, Offset bound) {
        return new SqlException(
                ErrorCode.HISTORY_EXPIRED,
                table + " is a clone of a past version, and cannot tell which batches of producer '" + producer
                        + "' up to " + sequence(bound)
                        + " it holds. Look at its rows, and send the missing ones under a new producer's name.");
    }

    synchronized void failed(@Nullable IdempotencyKey key) {
        if (key != null) {
            owed.computeIfAbsent(key.producer(), producer -> new TreeSet<>()).add(key.sequence());
        }
    }

    private synchronized void settle(Set<IdempotencyKey> committed) {
        for (IdempotencyKey key : committed) {
            owed.computeIfPresent(key.producer(), (producer, sequences) -> {
                sequences.remove(key.sequence());
                return sequences.isEmpty() ? null : sequences;
            });
        }
    }

    private synchronized Optional<Long> gapBefore(IdempotencyKey key, Set<IdempotencyKey> taken) {
        long stored = sequence(requireNonNull(reached.get(key.producer())));
        return owed
                .getOrDefault(key.producer(), Collections.emptyNavigableSet())
                .subSet(stored, false, key.sequence(), false)
                .stream()
                .filter(sequence -> !taken.contains(new IdempotencyKey(key.producer(), sequence)))
                .findFirst();
    }

    synchronized boolean isOwedBatches() {
        return !owed.isEmpty();
    }

    private static SqlException outOfTurn(IdempotencyKey key, long missing) {
        return new SqlException(
                ErrorCode.CONFLICT,
                "Batch " + key.sequence() + " of producer '" + key.producer() + "' was not appended, because batch "
                        + missing + " failed. Send that one again first, without rows if it is to be skipped.");
    }
}
