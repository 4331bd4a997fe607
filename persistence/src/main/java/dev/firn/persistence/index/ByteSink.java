package dev.firn.persistence.index;

import java.math.BigInteger;
import java.util.Arrays;

/** A growing array of bytes, with integers that sort as their values do. */
final class ByteSink {
    /** An integer starts with this plus its length, or if it is negative, with one less minus its length. */
    static final int ZERO = 0x80;

    private byte[] bytes = new byte[128];
    private int size;

    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    void truncate(int length) {
        size = length;
    }

    byte[] copy() {
        return Arrays.copyOf(bytes, size);
    }

    /** Makes room for so many more, and gives the place of the first. */
    int extend(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, size + size / 2));
        }
        size += more;
        return size - more;
    }

    void put(int value) {
        int at = extend(1);
        bytes[at] = (byte) value;
    }

    void put(byte[] more, int from, int length) {
        int at = extend(length);
        System.arraycopy(more, from, bytes, at, length);
    }

    void putInteger(long value) {
        int length = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8;
        put(value < 0 ? ZERO - 1 - length : ZERO + length);
        putLow(value, length);
    }

    /** Gives the same bytes as for a long, where it fits one. */
    void putInteger(BigInteger value) {
        int length = (value.bitLength() + 7) / 8;
        byte[] all = value.toByteArray();
        put(value.signum() < 0 ? ZERO - 1 - length : ZERO + length);
        put(all, all.length - length, length);
    }

    /** The value's last so many bytes, the highest first. */
    void putLow(long value, int length) {
        int at = extend(length);
        for (int i = 0; i < length; i++) {
            bytes[at + i] = (byte) (value >> (8 * (length - 1 - i)));
        }
    }

    void invertFrom(int from) {
        for (int i = from; i < size; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }
}
