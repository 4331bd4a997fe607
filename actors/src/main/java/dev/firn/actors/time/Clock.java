package dev.firn.actors.time;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Wall-clock time, in microseconds since the epoch. */
public interface Clock {
    long now();

    /** Runs a short action, on any thread, once {@link #now} has reached the instant. */
    Alarm at(long instant, Runnable action);

    static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }

    /** An action that waits for its time. */
    interface Alarm {
        void cancel();
    }
}
