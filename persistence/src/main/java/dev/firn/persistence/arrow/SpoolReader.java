package dev.firn.persistence.arrow;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A reader of batches that spools hold, so it has no source of its own to count or close. */
abstract class SpoolReader extends ArrowReader {
    private final Schema schema;

    SpoolReader(Schema schema, BufferAllocator allocator) {
        super(allocator);
        this.schema = schema;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
        return schema;
    }
}
