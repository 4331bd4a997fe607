package dev.firn.persistence.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.journal.Journal;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationLeaseTest {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    @TempDir
    Path folder;

    @Test
    void aSilentHolderIsReplacedAndAFinishedMigrationNeverBeginsAgain() {
        try (Journal journal = Journal.open(folder);
                MigrationLease silent = new MigrationLease(journal);
                MigrationLease next = new MigrationLease(journal)) {
            MigrationLease.begin(journal);
            assertThat(silent.acquire(FOR_EVER)).isTrue();
            assertThat(next.acquire(Duration.ofMillis(1))).isTrue();
            assertThat(silent.isHeld()).isFalse();

            next.finish();
            MigrationLease.begin(journal);
            assertThat(silent.acquire(FOR_EVER)).isFalse();
        }
    }

    @Test
    void aHolderThatFailsHandsOverAtOnce() {
        try (Journal journal = Journal.open(folder)) {
            MigrationLease.begin(journal);
            for (int start = 0; start < 2; start++) {
                try (MigrationLease lease = new MigrationLease(journal)) {
                    assertThat(lease.acquire(FOR_EVER)).isTrue();
                }
            }
        }
    }
}
