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

    private Timing() {}

    public static double once(Work work) throws SQLException, IOException {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    public static double median(int runs, Work work) throws SQLException, IOException {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            times.add(once(work));
        }
        return median(times);
    }

    public static double median(List<Double> values) {
        return Quantiles.median().compute(values);
    }

    public static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
