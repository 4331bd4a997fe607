package dev.firn.actors.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.cluster.ClusterSettings.Endpoint;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalMembershipTest {
    @TempDir
    Path folder;

    @Test
    void oneNodeFormsTheClusterAndTheFirstSideToAskSurvives() {
        Endpoint first = new Endpoint("127.0.0.1", 1);
        try (Journal journal = Journal.open(folder);
                JournalMembership a = new JournalMembership(journal, Duration.ofHours(1));
                JournalMembership b = new JournalMembership(journal, Duration.ofHours(1))) {
            assertThat(a.deployment()).isEqualTo(b.deployment());
            assertThat(a.contact(first)).isEmpty();
            assertThat(b.contact(new Endpoint("127.0.0.1", 2))).contains(first);

            assertThat(a.expel("a", Set.of("b", "c"))).isTrue();
            assertThat(b.expel("b", Set.of("a"))).isFalse();
            // A new run of a node has a new name, and may outlive the last winner.
            assertThat(b.expel("b again", Set.of("a"))).isTrue();
            assertThat(a.expel("a", Set.of("b again"))).isFalse();
        }
    }

    @Test
    void aNodeWhoseClockIsFarFromTheMembersIsRefused() {
        try (Journal journal = Journal.open(folder);
                JournalMembership membership = new JournalMembership(journal, Duration.ofHours(1))) {
            membership.contact(new Endpoint("127.0.0.1", 1));
            long signed = new Register(journal, "roster")
                    .read()
                    .path("sign")
                    .path("at")
                    .asLong();

            membership.refuseSkew(signed + 60_000);
            assertThatThrownBy(() -> membership.refuseSkew(signed + 61_000)).hasMessageContaining("running nodes");
        }
    }
}
