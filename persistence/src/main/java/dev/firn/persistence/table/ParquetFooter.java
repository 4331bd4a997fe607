package dev.firn.persistence.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/**
 * The description at the end of a Parquet file.
 *
 * @param start where the row groups and Bloom filters end, and it begins
 */
public record ParquetFooter(long start, FileMetaData metadata) {
    static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

    /** The footer's length, and the magic again. */
    private static final int TRAILER = Integer.BYTES + MAGIC.length;

    public static ParquetFooter read(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(file.length() - TRAILER);
            int length = Integer.reverseBytes(file.readInt());
            long start = file.length() - TRAILER - length;
            if (length < 0 || start < MAGIC.length) {
                throw new IOException(path + " does not end as a Parquet file does");
            }
            byte[] footer = new byte[length];
            file.seek(start);
            file.readFully(footer);
            return new ParquetFooter(start, Util.readFileMetaData(new ByteArrayInputStream(footer)));
        }
    }

    /** Ends a file at the channel's position. */
    public static void write(FileMetaData metadata, FileChannel out) throws IOException {
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(metadata, footer);
        footer.write(ByteBuffer.allocate(TRAILER)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.size())
                .put(MAGIC)
                .array());
        footer.writeTo(Channels.newOutputStream(out));
    }
}
