package dev.firn.actors.time;

import com.google.common.primitives.Longs;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.time.Ticks;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The machine's time without its jumps. Stamps never go back, so one from the future would stall every schedule until
 * real time got there.
 *
 * <p>A stopwatch, which nobody can set, says what time to expect. A jump ahead is followed once the reference, another
 * machine's clock, agrees. Without a reference it is followed at once, since it looks just like a machine that has
 * slept. A jump back is never followed: time goes on at half speed until the machine's has caught up.
 */
public final class SteadyTime {
    /** Clocks that differ by no more than this agree. */
    static final long TOLERANCE = 5 * Ticks.SECOND;

    /** A node that is further than this from the reference does not start: nothing says which of the two is right. */
    public static final long MAX_SKEW = 60 * Ticks.SECOND;

    /** The time at one reading of the stopwatch. */
    private record Anchor(long time, long elapsed, boolean halfSpeed) {
        long at(long later) {
            return time + (later - elapsed) / (halfSpeed ? 2 : 1);
        }
    }

    private final LongSupplier machine;
    private final LongSupplier stopwatch;
    private final Supplier<OptionalLong> reference;
    private final boolean hasReference;
    private volatile Anchor anchor;

    /**
     * All times are in microseconds.
     *
     * @param reference always empty, or never; it may block
     * @param reached the latest time at which the data is known to have been used
     */
    public SteadyTime(LongSupplier machine, LongSupplier stopwatch, Supplier<OptionalLong> reference, long reached) {
        this.machine = machine;
        this.stopwatch = stopwatch;
        this.reference = reference;
        OptionalLong theirs = askReference();
        long own = machine.getAsLong();
        long other = theirs.orElse(own);
        if (Math.abs(own - other) > MAX_SKEW) {
            throw new SqlException(
                    ErrorCode.UNAVAILABLE, disagreement(own, other) + " Set the wrong one right, and start again.");
        }
        hasReference = theirs.isPresent();
        anchor = towards(agree(own, other) ? own : other, reached);
    }

    public long now() {
        long own = machine.getAsLong();
        long expected = anchor.at(stopwatch.getAsLong());
        if (agree(own, expected)) {
            return own;
        } else if (own > expected && !hasReference) {
            anchor = towards(own, expected);
            return own;
        }
        return expected;
    }

    /** Compares the clocks, which one thread should do every second or so. It gives what is wrong, if anything. */
    public Optional<String> check() {
        OptionalLong theirs = askReference();
        long own = machine.getAsLong();
        long other = theirs.orElse(own);
        long expected = anchor.at(stopwatch.getAsLong());
        if (!agree(own, other)) {
            // A clock that drifts takes the stopwatch with it. So keep to the reference, unless that is what has
            // jumped.
            if (Math.abs(other - expected) <= 2 * TOLERANCE) {
                anchor = towards(other, expected);
            }
            return Optional.of(disagreement(own, other) + " Set the wrong one right.");
        }
        anchor = towards(own, expected);
        return anchor.halfSpeed()
                ? Optional.of("This machine's clock says " + show(own) + ", but the data has been used at "
                        + show(expected) + ". Time goes on from there at half speed, until the clock has caught up.")
                : Optional.empty();
    }

    private Anchor towards(long right, long reached) {
        boolean behind = right < reached - TOLERANCE;
        return new Anchor(behind ? reached : right, stopwatch.getAsLong(), behind);
    }

    /** The answer may be as old as the call was long. Within that range, take the value nearest the machine's clock. */
    private OptionalLong askReference() {
        long asked = stopwatch.getAsLong();
        OptionalLong answer = reference.get();
        long took = stopwatch.getAsLong() - asked;
        return answer.isEmpty()
                ? answer
                : OptionalLong.of(
                        Longs.constrainToRange(machine.getAsLong(), answer.getAsLong(), answer.getAsLong() + took));
    }

    private static boolean agree(long one, long other) {
        return Math.abs(one - other) <= TOLERANCE;
    }

    private static String disagreement(long own, long other) {
        return "This machine's clock says " + show(own) + ", but that of the journal's server says " + show(other)
                + ".";
    }

    private static Instant show(long micros) {
        return Instant.ofEpochSecond(micros / Ticks.SECOND);
    }
}
