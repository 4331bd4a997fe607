package dev.firn.planner.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.type.Micros;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecurrenceTest {
    private static long at(String minute) {
        return Micros.of(Instant.parse(minute + ":00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            90 minutes                                   | 2031-01-01T00:07 | 2031-01-01T01:37 2031-01-01T03:07
            USING CRON */20 9-10 * * * UTC               | 2031-01-01T10:20 | 2031-01-01T10:40 2031-01-02T09:00
            using cron 0 6 * * sun,sat Asia/Kathmandu    | 2031-01-01T00:00 | 2031-01-04T00:15 2031-01-05T00:15 2031-01-11T00:15
            USING CRON 0 0 * * SUN-MON UTC               | 2031-01-01T00:00 | 2031-01-05T00:00 2031-01-06T00:00 2031-01-12T00:00
            USING CRON 0 0 * * SAT-SUN UTC               | 2031-01-01T00:00 | 2031-01-04T00:00 2031-01-05T00:00 2031-01-11T00:00
            USING CRON 0 0 * * 0-6 UTC                   | 2031-01-03T00:00 | 2031-01-04T00:00 2031-01-05T00:00 2031-01-06T00:00
            USING CRON 0 0 * * */3 UTC                   | 2031-01-01T00:00 | 2031-01-04T00:00 2031-01-05T00:00 2031-01-08T00:00
            USING CRON 0 0 * * 1/2 UTC                   | 2031-01-01T00:00 | 2031-01-03T00:00 2031-01-06T00:00 2031-01-08T00:00
            USING CRON 0 0 * * THU/3 UTC                 | 2031-01-01T00:00 | 2031-01-02T00:00 2031-01-09T00:00
            USING CRON 0 0 * * SUN-SUN UTC               | 2031-01-01T00:00 | 2031-01-05T00:00 2031-01-12T00:00
            USING CRON 0 0 * * FRI-TUE/2 UTC             | 2031-01-01T00:00 | 2031-01-03T00:00 2031-01-05T00:00 2031-01-07T00:00 2031-01-10T00:00
            USING CRON 50/7 22/5 21/10 11/2 * UTC        | 2031-01-01T00:00 | 2031-11-21T22:50 2031-11-21T22:57 2032-11-21T22:50
            USING CRON 0 0 13 * FRI UTC                  | 2031-01-09T00:00 | 2031-01-10T00:00 2031-01-13T00:00 2031-01-17T00:00
            USING CRON 0 0 1,L FEB * UTC                 | 2031-01-01T00:00 | 2031-02-01T00:00 2031-02-28T00:00 2032-02-01T00:00 2032-02-29T00:00
            USING CRON 0 0 29 2 * UTC                    | 2032-03-01T00:00 | 2036-02-29T00:00
            USING CRON 0 0 31 * * UTC                    | 2031-01-31T00:00 | 2031-03-31T00:00 2031-05-31T00:00
            USING CRON 0 0 * * 5L UTC                    | 2031-01-01T00:00 | 2031-01-31T00:00 2031-02-28T00:00 2031-03-28T00:00
            USING CRON 0 0 * * 0L UTC                    | 2031-01-01T00:00 | 2031-01-26T00:00 2031-02-23T00:00
            USING CRON 30 2 * * * Europe/Oslo            | 2031-03-29T00:00 | 2031-03-29T01:30 2031-03-31T00:30
            USING CRON 30 2 * * * Europe/Oslo            | 2031-10-25T12:00 | 2031-10-26T00:30 2031-10-26T01:30 2031-10-27T01:30
            USING CRON 0 3 * * * Europe/Oslo             | 2031-03-29T12:00 | 2031-03-30T01:00 2031-03-31T01:00
            """)
    void isDueAt(String schedule, String start, String instants) {
        Recurrence recurrence = Recurrence.of(schedule, at(start));
        long reached = at(start);
        for (String expected : List.of(instants.split(" "))) {
            reached = recurrence.after(reached);
            assertThat(Micros.toInstant(reached)).isEqualTo(Micros.toInstant(at(expected)));
            assertThat(recurrence.latest(at(start), reached + 1)).hasValue(reached);
        }
        assertThat(recurrence.latest(reached, reached + 1)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "5",
                "0 M",
                "193 HOURS",
                "1 DAY",
                "USING CRON * * * * *",
                "USING CRON 60 * * * * UTC",
                "USING CRON * * * * * Mars/Base",
                "USING CRON 0 0 30 2 * UTC",
                "USING CRON */0 * * * * UTC",
                "USING CRON 0 0 1, * * UTC",
                "USING CRON 0 0 * * 8 UTC",
                "USING CRON 0 0 ? * MON UTC",
                "USING CRON - / L L L UTC"
            })
    void refuses(String schedule) {
        assertThatThrownBy(() -> Recurrence.of(schedule, 0)).hasMessageContaining("is not a valid SCHEDULE");
    }
}
