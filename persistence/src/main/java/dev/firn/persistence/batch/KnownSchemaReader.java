package dev.firn.persistence.batch;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** An Arrow reader of a known schema, over batches that are already held. It has no stream to count or close. */
public abstract class KnownSchemaReader extends ArrowReader {
    private final Schema schema;

    protected KnownSchemaReader(Schema schema, BufferAllocator allocator) {
        super(allocator);
        this.schema = schema;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() throws IOException {}

    @Override
    protected Schema readSchema() {
        return schema;
    }
}
