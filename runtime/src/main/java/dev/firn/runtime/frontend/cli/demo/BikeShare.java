package dev.firn.runtime.frontend.cli.demo;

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

    /** More for the console to show: other lags, and the other kinds of object. */
    static final List<String> EXTRAS = List.of(
            """
            CREATE DYNAMIC TABLE busiest_stations TARGET_LAG = '10 seconds' AS
              SELECT day, station, trips FROM station_days
              QUALIFY ROW_NUMBER() OVER (PARTITION BY day ORDER BY trips DESC) <= 3""",
            """
            CREATE DYNAMIC TABLE daily_fares TARGET_LAG = '1 minute' AS
              SELECT day, SUM(fares) AS fares FROM station_days GROUP BY day""",
            """
            CREATE DYNAMIC TABLE long_trips TARGET_LAG = '30 seconds' AS
              SELECT ride_id, day, station, minutes FROM trips WHERE minutes = 90""",
            """
            CREATE MATERIALIZED VIEW station_usage AS
              SELECT station_id, COUNT(*) AS rides FROM rides GROUP BY station_id""",
            "CREATE STREAM ride_changes ON TABLE rides",
            "CREATE TABLE refunds (ride_id INT, fare NUMBER(8, 2))",
            """
            CREATE TASK log_refunds SCHEDULE = '10 seconds' WHEN SYSTEM$STREAM_HAS_DATA('ride_changes') AS
              INSERT INTO refunds SELECT ride_id, fare FROM ride_changes
              WHERE METADATA$ISUPDATE AND METADATA$ACTION = 'DELETE'
            """,
            "ALTER TASK log_refunds RESUME",
            """
            CREATE DYNAMIC TABLE refund_total TARGET_LAG = '20 seconds' AS
              SELECT COUNT(*) AS refunds, SUM(fare) AS fares FROM refunds""");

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
