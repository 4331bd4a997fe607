package dev.firn.persistence.executor;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Relations;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the sources of a workspace read, and the choice of files for each scan of them. */
final class AttachedSources {
    /** A plan in which each scan of an attached source has a source of its own, and what each of those reads. */
    record Chosen(Plan plan, Map<Source, ScanSource.Selection> selections) implements Relations {
        @Override
        public String sql(Plan.Scan scan) {
            ScanSource.Selection selection = selections.get(scan.source());
            return selection == null ? Relations.SCRATCH.sql(scan) : selection.sql();
        }

        List<Path> files() {
            return Lists.distinct(Lists.flatMap(selections.values(), ScanSource.Selection::files));
        }

        long mostRowsInAScan() {
            return selections.values().stream()
                    .mapToLong(ScanSource.Selection::rows)
                    .max()
                    .orElse(0);
        }

        boolean hasDeletes() {
            return selections.values().stream().anyMatch(ScanSource.Selection::hasDeletes);
        }
    }

    /** One scan of an attached source, with the condition of the filter directly above it. */
    private record FilteredScan(Plan.Scan scan, Expr condition) {}

    private final Map<Source, ScanSource> attached = new HashMap<>();

    void attach(Source source, ScanSource rows) {
        attached.put(source, rows);
    }

    @Nullable
    ScanSource find(Plan.Scan scan) {
        return attached.get(scan.source());
    }

    /** For the inline executor, which can read no relation of DuckDB's own. */
    ScanSource of(Plan.Scan scan) {
        ScanSource source = find(scan);
        if (source == null) {
            throw ScanSource.onlyInDuckDb();
        }
        return source;
    }

    boolean findsNothing(Plan.Scan scan, Expr condition) {
        ScanSource source = find(scan);
        return source != null && source.findsNothing(scan, condition);
    }

    /** Two scans of one table may need different files. */
    Chosen choose(Plan plan) {
        Map<Source, FilteredScan> scans = new LinkedHashMap<>();
        Plan separated = Plans.rewrite(plan, operator -> {
            if (operator instanceof Plan.Scan scan && attached.containsKey(scan.source())) {
                Source own = new Source.Scratch("scan " + scans.size());
                scans.put(own, new FilteredScan(scan, Expr.TRUE));
                return new Plan.Scan(own, scan.columns(), scan.fields());
            }
            if (operator instanceof Plan.Filter filter && filter.input() instanceof Plan.Scan scan) {
                scans.computeIfPresent(
                        scan.source(), (own, whole) -> new FilteredScan(whole.scan(), filter.condition()));
            }
            return operator;
        });
        Map<Source, ScanSource.Selection> selections = new LinkedHashMap<>();
        scans.forEach((own, read) -> selections.put(
                own, requireNonNull(attached.get(read.scan().source())).select(read.scan(), read.condition())));
        return new Chosen(separated, selections);
    }
}
