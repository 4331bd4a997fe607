package dev.firn.runtime.demo;

import java.util.List;
import java.util.Locale;

/** The demo's data and pipeline: rides of a bike-sharing scheme, cleaned, summed by station and day, then by district. */
final class BikeShare {
    static final int RIDES = 1_500_000;
    static final int RIDES_A_DAY = 4000;

    /** Each table's definition, after those that it reads. */
    static final List<String> PIPELINE = List.of("""
            CREATE DYNAMIC TABLE trips TARGET_LAG = DOWNSTREAM AS
              SELECT r.ride_id, r.started_at::DATE AS day, s.station, s.district, r.minutes, r.fare
              FROM rides r JOIN stations s ON s.station_id = r.station_id
              WHERE r.minutes >= 2""", """
            CREATE DYNAMIC TABLE station_days TARGET_LAG = DOWNSTREAM AS
              SELECT day, district, station, COUNT(*) AS trips, SUM(fare) AS fares, MAX(minutes) AS longest
              FROM trips GROUP BY day, district, station""", """
            CREATE DYNAMIC TABLE districts TARGET_LAG = '2 seconds' AS
              SELECT district, SUM(trips) AS trips, SUM(fares) AS fares, MAX(longest) AS longest
              FROM station_days GROUP BY district""");

    static final List<String> TABLES = List.of("TRIPS", "STATION_DAYS", "DISTRICTS");

    static final String STATIONS = """
            CREATE TABLE stations AS
            SELECT n AS station_id, 'Dock ' || n AS station,
                   CASE n % 4 WHEN 0 THEN 'Harbour' WHEN 1 THEN 'Old Town' WHEN 2 THEN 'Campus' ELSE 'Hillside' END AS district
            FROM (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 60)))""";

    static final String RIDES_TABLE =
            "CREATE TABLE rides (ride_id INT, station_id INT, started_at TIMESTAMP, minutes INT, fare NUMBER(8, 2))";

    private BikeShare() {}

    static String newRides(long firstId, int count) {
        return String.format(Locale.ROOT, """
                INSERT INTO rides
                SELECT id, station, DATEADD(second, FLOOR(id * 86400 / %d), '2025-01-01'::TIMESTAMP), minutes, 1 + minutes * 0.15
                FROM (SELECT %d + SEQ4() AS id, UNIFORM(0, 59, RANDOM()) AS station, UNIFORM(1, 90, RANDOM()) AS minutes
                      FROM TABLE(GENERATOR(ROWCOUNT => %d)))""", RIDES_A_DAY, firstId, count);
    }

    static String refund(long fromId) {
        return "UPDATE rides SET fare = 0 WHERE ride_id BETWEEN " + fromId + " AND " + (fromId + 9);
    }

    static String retract(long fromId) {
        return "DELETE FROM rides WHERE ride_id BETWEEN " + fromId + " AND " + (fromId + 4);
    }
}
