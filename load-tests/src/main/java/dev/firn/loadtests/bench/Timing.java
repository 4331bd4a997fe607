package dev.firn.loadtests.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Wall-clock measurements, in milliseconds. */
public final class Timing {
    /** Something to time. */
    public interface Work {
        void run() throws SQLException, IOException;
    }

    /** Work that times a part of itself. */
    public interface Round {
        double run() throws SQLException, IOException;
    }

    private Timing() {}

    public static double once(Work work) throws SQLException, IOException {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    public static double median(int runs, Work work) throws SQLException, IOException {
        return medianAfter(0, runs, () -> once(work));
    }

    /** The median of so many rounds, after some that do not count. */
    public static double medianAfter(int warmUp, int rounds, Round round) throws SQLException, IOException {
        List<Double> times = new ArrayList<>();
        while (times.size() < warmUp + rounds) {
            times.add(round.run());
        }
        return median(times.subList(warmUp, times.size()));
    }

    public static double median(List<Double> values) {
        return Quantiles.median().compute(values);
    }

    public static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
