package dev.firn.actors.protocol;

/**
 * How far some source of a base table's rows has come. The table keeps it under a name, commits it together with rows,
 * and does not look into it.
 *
 * @param value empty if it has never moved
 * @param stamp of the commit that gave it this value, which for a clone may be its source's; 0 if there was none
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never changed, and are compared by content.
public record Offset(byte[] value, long stamp) implements Message {
    public static final Offset NONE = new Offset(new byte[0], 0);

    /** The name under which a stream's actor keeps how far the stream has been consumed. */
    public static final String STREAM = "stream";

    /** The name under which a table keeps where its memory of COPY's files is. */
    public static final String LOADS = "loads";

    /** Of one table in a week, which keeps its state small. */
    public static final int MAX_PRODUCERS = 256;

    private static final String PRODUCER = "producer/";
    private static final long UNCERTAIN = -1;

    /** The name of the offset of a producer with idempotency keys. */
    public static String ofProducer(String producer) {
        return PRODUCER + producer;
    }

    /** Programs choose these names, so a table rations them. It also remembers their recent past, for its clones. */
    public static boolean isProducer(String name) {
        return name.startsWith(PRODUCER);
    }

    public boolean isEmpty() {
        return value.length == 0;
    }

    public Offset asOf(long instant) {
        return stamp <= instant ? this : new Offset(value, UNCERTAIN);
    }

    /** Whether the value is from after the instant that was asked for, and so only a bound. */
    public boolean isUncertain() {
        return stamp == UNCERTAIN;
    }
}
