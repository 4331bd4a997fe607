package dev.firn.runtime.session;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The streams that one writing statement has read, each locked, and the offsets that they get if it succeeds. */
public final class Consumption implements AutoCloseable {
    private final Context context;
    private final Transaction transaction;
    private final boolean ownsTransaction;
    private final Map<String, StreamOffset> locked = new HashMap<>();
    private final Map<String, StreamOffset> reached = new HashMap<>();

    private Consumption(Context context, Transaction transaction, boolean ownsTransaction) {
        this.context = context;
        this.transaction = transaction;
        this.ownsTransaction = ownsTransaction;
        context.consumption(this);
    }

    /** For a CREATE, which takes effect in the catalog and must move the offsets there: see {@link #into}. */
    public static Consumption byCreation(Context context) {
        return new Consumption(context, new Transaction(context.engine()), true);
    }

    /** Runs a statement whose streams move when the transaction commits, unless a CREATE around it moves them. */
    static <T> T during(Context context, Transaction transaction, Supplier<T> statement) {
        if (context.consumption().isPresent()) {
            return statement.get();
        }
        try (Consumption consumption = new Consumption(context, transaction, false)) {
            T result = statement.get();
            consumption.reached.forEach(transaction::moveStream);
            return result;
        }
    }

    /** Takes the stream's lease, and then reads its offset. */
    StreamOffset lock(CatalogObject stream, Supplier<StreamOffset> offset) {
        if (context.catalog().rights().isForeign(stream)) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "A stream of another account cannot be consumed. Create one on the shared table.");
        }
        context.activity("Waiting for the stream " + stream.name());
        transaction.lock(stream, context.session().parameters().lockTimeout(), context.cancelled());
        context.activity("Running");
        return locked.computeIfAbsent(stream.id(), id -> offset.get());
    }

    /** The committed offset of each stream that the statement has read, by id. */
    public Map<String, StreamOffset> locked() {
        return Collections.unmodifiableMap(locked);
    }

    /** One of the streams whose offset will move, if there is any. */
    public Optional<String> moving() {
        return reached.keySet().stream().findFirst();
    }

    /** Leaves what has been read to the next consumer. */
    public void consumeNothing() {
        reached.clear();
    }

    void reach(String stream, StreamOffset offset) {
        reached.put(stream, offset);
    }

    /** The catalog with the offsets moved. */
    public Catalog into(Catalog catalog) {
        Catalog moved = catalog;
        for (Map.Entry<String, StreamOffset> offset : reached.entrySet()) {
            CatalogObject stream = catalog.byId(offset.getKey()).orElse(null);
            if (stream != null) {
                moved = moved.with(stream.with(((Definition.Stream) stream.definition()).at(offset.getValue())));
            }
        }
        return moved;
    }

    /** Moves the offsets by a commit of their own, for a table that no catalog publishes. */
    public void commit() {
        reached.forEach(transaction::moveStream);
        transaction.commit();
    }

    @Override
    public void close() {
        context.consumption(null);
        if (ownsTransaction) {
            transaction.close();
        }
    }
}
