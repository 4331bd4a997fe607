package dev.firn.runtime.write;

import com.google.common.collect.Maps;
import dev.firn.actors.client.Tables;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A table's memory of the files that COPY has loaded, which is one of its offsets. */
public record LoadedFiles(Engine engine) {
    /** Of a table that the statement has locked, with its transaction's own loads. */
    public LoadMemory of(WriteSet writes, CatalogObject table) {
        Optional<byte[]> own = writes.transaction().offset(table.id(), Offset.LOADS);
        if (own.isPresent()) {
            return read(writes.context(), table, new Offset(own.get(), LoadMemory.UNCOMMITTED));
        }
        LoadMemory memory = read(writes.context(), table, committed(table));
        memory.tidy();
        return memory;
    }

    public static OffsetMove move(LoadMemory from, byte[] to) {
        return new OffsetMove(Offset.LOADS, from.offset(), to);
    }

    /** The move that makes a locked table forget its files. This also mends a memory that is damaged. */
    OffsetMove cleared(WriteSet writes, CatalogObject table) {
        Duration retention = Duration.ofDays(
                ((Definition.Table) table.definition()).retention().days());
        LoadMemory memory = of(writes, table);
        return move(memory, memory.cleared(retention));
    }

    /** Gives the draft of a clone the files and the producers that its source had at a sealed instant. */
    public void inherit(OperationContext context, CatalogObject draft, CatalogObject source, long instant) {
        Tables tables = engine.node().tables();
        Map<String, Offset> offsets =
                new HashMap<>(Maps.filterKeys(tables.offsetsAt(source.id(), instant), Offset::isProducer));
        byte[] loads = share(context, draft, source, instant);
        if (loads.length > 0) {
            offsets.put(Offset.LOADS, new Offset(loads, 0));
        }
        tables.inherit(draft.id(), offsets);
    }

    /** Without the lease, a later load may delete a file before it is shared. */
    private byte[] share(OperationContext context, CatalogObject draft, CatalogObject source, long instant) {
        while (true) {
            context.progress().cancellation().check();
            LoadMemory memory = read(context, source, committed(source));
            if (!memory.reachesBackTo(instant)) {
                throw new SqlException(
                        ErrorCode.DAMAGED,
                        "The list of the files that " + context.names().qualified(source)
                                + " had loaded by then was damaged, so a clone could load them twice."
                                + " Copy the rows with CREATE TABLE ... AS SELECT.");
            }
            Optional<byte[]> shared = memory.shareWith(
                    engine.store().folder(draft.id()),
                    instant,
                    () -> !Arrays.equals(memory.offset(), committed(source).value()));
            if (shared.isPresent()) {
                return shared.get();
            }
        }
    }

    private Offset committed(CatalogObject table) {
        return engine.node().tables().offset(table.id(), Offset.LOADS);
    }

    private LoadMemory read(OperationContext context, CatalogObject table, Offset offset) {
        return new LoadMemory(
                engine.deployment().store(),
                engine.store().folder(table.id()),
                offset.value(),
                offset.stamp(),
                Micros.toInstant(context.startedAt()));
    }
}
