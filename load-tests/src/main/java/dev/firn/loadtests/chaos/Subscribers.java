package dev.firn.loadtests.chaos;

import dev.firn.loadtests.fault.NodeSubscriber;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The subscribers of one table, one inside each node, and the checks of what they received. */
final class Subscribers {
    private final Testbed testbed;
    private final String table;
    private final ChaosLog log;

    Subscribers(Testbed testbed, String table, ChaosLog log) throws IOException {
        this.testbed = testbed;
        this.table = table;
        this.log = log;
        for (Testbed.Member member : testbed.members) {
            new NodeSubscriber(member.orders()).follow(table);
        }
    }

    /** Each must have received every version once and in order, and end up with the table's rows. */
    void check(FailoverClient caller) {
        for (Testbed.Member member : testbed.members) {
            NodeSubscriber listener = new NodeSubscriber(member.orders());
            Set<String> wrong = new LinkedHashSet<>();
            boolean caughtUp = Waiting.until(() -> {
                List<String> rows =
                        caller.rows("SELECT * FROM " + table).stream().sorted().toList();
                return fold(listener.heard(table), wrong).equals(rows) || !wrong.isEmpty();
            });
            wrong.forEach(text -> log.violation("The subscriber on " + member.name() + " " + text));
            if (!caughtUp) {
                log.violation("The subscriber on " + member.name() + " never came to hold the rows of " + table);
            }
            listener.heard(table).forEach(batch -> log.count("Checks", "subscriber's batch in order"));
        }
    }

    private static List<String> fold(List<NodeSubscriber.Heard> batches, Set<String> wrong) {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < batches.size(); i++) {
            long version = batches.get(i).version().number();
            if (i > 0 && version != batches.get(i - 1).version().number() + 1) {
                wrong.add("heard version " + version + " after "
                        + batches.get(i - 1).version().number());
            }
            for (String change : batches.get(i).changes()) {
                if (change.startsWith("+")) {
                    rows.add(change.substring(1));
                } else if (!rows.remove(change.substring(1))) {
                    wrong.add("heard " + change + " in version " + version + ", and did not have that row");
                }
            }
        }
        return rows.stream().sorted().toList();
    }
}
