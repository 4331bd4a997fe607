package dev.firn.persistence.table;

import com.google.common.base.Joiner;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Positions;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The SQL that keeps removed positions out of a scan.
 *
 * @param join follows the scan's relation
 */
record HiddenRows(String join, List<String> conditions) {
    static final HiddenRows NONE = new HiddenRows("", List.of());

    /** Searching a list this short for each row costs less than planning a join. */
    private static final int MOST_SEARCHED = 24;

    /** Up to here, one string is quicker than a temporary table. */
    private static final int MOST_LISTED = 8192;

    private static final int LONG_RUN = 4096;
    private static final int MOST_RUNS = 16;

    /** A run that a merge or a TRUNCATE has cut out of a file can cover far more positions than there are rows. */
    private static final long HUGE_RUN = 1 << 20;

    /** {@code position} is the SQL for a row's position. */
    static HiddenRows of(Workspace workspace, Positions removed, String position) {
        List<Extent> runs = longRuns(removed);
        List<String> conditions = new ArrayList<>(
                Lists.map(runs, run -> position + " NOT BETWEEN " + run.first() + " AND " + run.last()));
        Positions rest = removed.minus(Positions.of(runs));
        if (rest.count() <= MOST_SEARCHED) {
            if (!rest.isEmpty()) {
                conditions.add("NOT list_contains(CAST('[" + listed(rest) + "]' AS BIGINT[]), " + position + ")");
            }
            return new HiddenRows("", conditions);
        }
        String column = Sql.field(Plan.Scan.POSITION);
        String table = rest.count() <= MOST_LISTED
                ? "(SELECT CAST(unnest(string_split('" + listed(rest) + "', ',')) AS BIGINT) AS " + column + ")"
                : InlineTable.of(workspace, rest);
        return new HiddenRows(" ANTI JOIN " + table + " AS x ON x." + column + " = " + position, conditions);
    }

    private static String listed(Positions positions) {
        return Joiner.on(',').join(positions.iterator());
    }

    private static List<Extent> longRuns(Positions removed) {
        List<Extent> runs = new ArrayList<>();
        removed.forEachRun((first, last) -> {
            if (last - first >= LONG_RUN) {
                runs.add(new Extent(first, last));
            }
        });
        runs.sort(Comparator.comparingLong(Extent::length).reversed());
        return IntStream.range(0, runs.size())
                .filter(i -> i < MOST_RUNS || runs.get(i).length() >= HUGE_RUN)
                .mapToObj(runs::get)
                .toList();
    }
}
