package dev.firn.persistence.load.format;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;

/** Unpacks Zstandard. The library's own stream can end quietly when a frame after the first is cut short. */
final class ZstdFrames extends InputStream {
    private static final int BUFFER_BYTES = 128 * 1024;

    private final ReadableByteChannel in;
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();
    private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private final ByteBuffer plain = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private boolean betweenFrames = true;

    ZstdFrames(InputStream in) {
        this.in = Channels.newChannel(in);
    }

    @Override
    public int read() throws IOException {
        return fill() ? plain.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, plain.remaining());
        plain.get(into, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        while (!plain.hasRemaining()) {
            boolean ended = false;
            if (!packed.hasRemaining()) {
                ended = in.read(packed.clear()) < 0;
                packed.flip();
            }
            if (ended && betweenFrames) {
                return false;
            }
            try {
                betweenFrames = context.decompressDirectByteBufferStream(plain.clear(), packed);
            } catch (ZstdException e) {
                throw new java.util.zip.ZipException(e.getMessage());
            }
            if (!plain.flip().hasRemaining() && ended && !betweenFrames) {
                throw new EOFException("A frame is cut short");
            }
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        context.close();
        in.close();
    }
}
