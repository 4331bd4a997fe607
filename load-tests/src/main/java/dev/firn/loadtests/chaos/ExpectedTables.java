package dev.firn.loadtests.chaos;

import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The base tables of {@link FreightWorkload} at one instant, and what its dynamic tables must then hold, worked out in Java. */
record ExpectedTables(List<long[]> parcels, List<long[]> tanks, List<long[]> deliveries) {
    static final int DEPOTS = 4;
    static final long FULL_TANK = 1_000_000;
    static final int HEAVY = 50;

    /** Reads all three in one statement. The clause says when, and is empty for now. */
    static ExpectedTables read(FailoverClient caller, String at) {
        List<long[]> rows = Lists.map(
                caller.rows("SELECT id, scans, depot, kilos, 0 FROM parcels" + at
                        + " UNION ALL SELECT 0, 0, depot, litres, 1 FROM tanks" + at
                        + " UNION ALL SELECT id, 0, depot, litres, 2 FROM deliveries" + at),
                row -> Stream.of(row.split("\\|", -1))
                        .mapToLong(Long::parseLong)
                        .toArray());
        return new ExpectedTables(
                Lists.filter(rows, row -> row[4] == 0),
                Lists.filter(rows, row -> row[4] == 1),
                Lists.filter(rows, row -> row[4] == 2));
    }

    /** Whether every transfer is in both of its tables or in neither. */
    boolean isBalanced() {
        return tanks.size() == DEPOTS
                && tanks.stream().allMatch(tank -> tank[3] + sum(at(deliveries, tank[2]), 3) == FULL_TANK);
    }

    /** A dynamic table's rows, in order of their text. */
    List<String> expected(String table) {
        List<long[]> heavy = Lists.filter(parcels, parcel -> parcel[3] >= HEAVY);
        Stream<String> rows = switch (table) {
            case "HEAVY" -> heavy.stream().map(parcel -> cells(parcel[0], parcel[2], parcel[3]));
            case "HEAVY_BY_DEPOT" -> depots(heavy).map(depot -> cells(depot, sum(at(heavy, depot), 3)));
            case "BY_DEPOT" ->
                depots(parcels).map(depot -> {
                    List<long[]> own = at(parcels, depot);
                    return cells(depot, own.size(), sum(own, 3), sum(own, 1));
                });
            case "LIGHT_BY_DEPOT" ->
                depots(parcels).map(depot -> cells(depot, sum(at(parcels, depot), 3) - sum(at(heavy, depot), 3)));
            case "FUEL" -> tanks.stream().map(tank -> cells(tank[2], tank[3], sum(at(deliveries, tank[2]), 3)));
            default -> throw new IllegalArgumentException(table);
        };
        return rows.sorted().toList();
    }

    private static Stream<Long> depots(List<long[]> rows) {
        return rows.stream().map(row -> row[2]).distinct();
    }

    private static List<long[]> at(List<long[]> rows, long depot) {
        return Lists.filter(rows, row -> row[2] == depot);
    }

    private static long sum(List<long[]> rows, int column) {
        return rows.stream().mapToLong(row -> row[column]).sum();
    }

    private static String cells(long... values) {
        return LongStream.of(values).mapToObj(Long::toString).collect(Collectors.joining("|"));
    }
}
