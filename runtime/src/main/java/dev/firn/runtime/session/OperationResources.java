package dev.firn.runtime.session;

import dev.firn.runtime.transaction.StreamConsumption;
import dev.firn.runtime.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an operation holds while it runs: results to free, rows from outside any table, and the streams that it consumes. */
public final class OperationResources {
    private final List<Runnable> releases = new ArrayList<>();
    private final ExternalRows externalRows = new ExternalRows();
    private @Nullable StreamConsumption consumption;

    /** Takes over the duty to free something, such as a spool, when the operation ends. */
    public void atEnd(Runnable release) {
        releases.add(release);
    }

    public ExternalRows externalRows() {
        return externalRows;
    }

    /** Present while the operation writes, and so consumes the streams that it reads. */
    public Optional<StreamConsumption> consumption() {
        return Optional.ofNullable(consumption);
    }

    /** Does work that consumes the streams it reads, under the leases of the transaction. */
    public <T> T consuming(Transaction transaction, Function<StreamConsumption, T> work) {
        consumption = new StreamConsumption(transaction);
        try {
            return work.apply(consumption);
        } finally {
            consumption = null;
        }
    }

    void close() {
        releases.forEach(Runnable::run);
        releases.clear();
    }
}
