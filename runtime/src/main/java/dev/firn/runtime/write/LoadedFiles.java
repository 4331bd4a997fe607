package dev.firn.runtime.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.firn.actors.client.Tables;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.persistence.load.copy.LoadMemory;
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

/** A table's memory of the files that COPY has loaded, which one of its offsets names. */
public record LoadedFiles(Engine engine) {
    /** Of a table that the statement has locked, with its transaction's own loads. */
    public LoadMemory of(WriteSet writes, CatalogObject table) {
        return ofLocked(writes, table).orElseThrow(() -> missing(writes.context(), table));
    }

    /** The move that makes a locked table forget its files. This also mends a memory that is lost. */
    OffsetMove cleared(WriteSet writes, CatalogObject table) {
        Duration retention = Duration.ofDays(
                ((Definition.Table) table.definition()).retention().days());
        return ofLocked(writes, table)
                .map(memory -> move(memory, memory.cleared(retention)))
                .orElse(new OffsetMove(Offset.LOADS, null, new byte[0]));
    }

    public static OffsetMove move(LoadMemory from, String to) {
        return new OffsetMove(Offset.LOADS, from.name().getBytes(UTF_8), to.getBytes(UTF_8));
    }

    /** Gives the draft of a clone the files and the producers that its source had at a sealed instant. */
    public void inherit(OperationContext context, CatalogObject draft, CatalogObject source, long instant) {
        String name = latest(context, source).copyTo(engine.store().folder(draft.id()), instant);
        Tables tables = engine.node().tables();
        Map<String, Offset> offsets =
                new HashMap<>(Maps.filterKeys(tables.offsetsAt(source.id(), instant), Offset::isProducer));
        if (!name.isEmpty()) {
            offsets.put(Offset.LOADS, new Offset(name.getBytes(UTF_8), 0));
        }
        tables.inherit(draft.id(), offsets);
    }

    /** Without the lease, a later load may delete a state before it is read. */
    private LoadMemory latest(OperationContext context, CatalogObject table) {
        byte[] tried = {};
        while (true) {
            Offset offset = engine.node().tables().offset(table.id(), Offset.LOADS);
            Optional<LoadMemory> memory = read(context, table, offset.value(), offset.stamp());
            if (memory.isPresent() || Arrays.equals(offset.value(), tried)) {
                return memory.orElseThrow(() -> missing(context, table));
            }
            tried = offset.value();
        }
    }

    private Optional<LoadMemory> ofLocked(WriteSet writes, CatalogObject table) {
        OperationContext context = writes.context();
        Optional<byte[]> own = writes.transaction().offset(table.id(), Offset.LOADS);
        if (own.isPresent()) {
            return read(context, table, own.get(), LoadMemory.UNCOMMITTED);
        }
        Offset offset = engine.node().tables().offset(table.id(), Offset.LOADS);
        Optional<LoadMemory> memory = read(context, table, offset.value(), offset.stamp());
        memory.ifPresent(LoadMemory::tidy);
        return memory;
    }

    private Optional<LoadMemory> read(OperationContext context, CatalogObject table, byte[] name, long stamp) {
        return LoadMemory.read(
                engine.deployment().store(),
                engine.store().folder(table.id()),
                new String(name, UTF_8),
                stamp,
                Micros.toInstant(context.startedAt()));
    }

    private SqlException missing(OperationContext context, CatalogObject table) {
        return new SqlException(
                ErrorCode.STORAGE,
                "The list of the files that " + context.names().qualified(table) + " has loaded is missing from "
                        + engine.store().folder(table.id())
                        + ". Restore the data folder, or re-create the table.");
    }
}
