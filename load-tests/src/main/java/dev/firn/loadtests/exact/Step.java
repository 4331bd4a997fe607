package dev.firn.loadtests.exact;

import dev.firn.planner.catalog.RefreshMode;
import java.util.List;
import java.util.Locale;

/** One thing that happens in a scenario. */
sealed interface Step {
    /** The step as a line of a script. */
    String script();

    record Write(String sql) implements Step {
        @Override
        public String script() {
            return sql + ";";
        }
    }

    record Create(String name, GeneratedQuery query, RefreshMode mode) implements Step {
        @Override
        public String script() {
            return "CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = " + mode + " AS "
                    + query.forFirn() + ";";
        }
    }

    /** A view of the same shape, for dynamic tables to read. */
    record View(String name, GeneratedQuery query) implements Step {
        @Override
        public String script() {
            return "CREATE VIEW " + name + " AS " + query.forFirn() + ";";
        }
    }

    /** Refreshes the table and all that it reads, a second later than the last refresh. */
    record Refresh(List<String> names) implements Step {
        @Override
        public String script() {
            return "ALTER DYNAMIC TABLE " + String.join(", ", names) + " REFRESH;";
        }
    }

    /** Something that must change no result. */
    enum Disturbance implements Step {
        RESTART,
        COMPACT,
        RECOMPUTE,
        REINITIALIZE;

        @Override
        public String script() {
            return "-- " + name().toLowerCase(Locale.ROOT);
        }
    }
}
