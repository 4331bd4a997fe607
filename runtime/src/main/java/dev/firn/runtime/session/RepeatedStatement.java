package dev.firn.runtime.session;

import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Parses a session's statements. A client that sends one again and again with new bind values pays for one parse. */
public final class RepeatedStatement {
    private static final int LONGEST_KEPT = 8192;

    private record Kept(SqlText text, SqlParser.Parsed parsed) {}

    private volatile @Nullable Kept last;

    public SqlParser.Parsed parse(SqlText text, SqlParser.Variables variables) {
        Kept kept = last;
        if (kept != null && kept.text().equals(text)) {
            return kept.parsed();
        }
        AtomicBoolean readsVariable = new AtomicBoolean();
        SqlParser.Parsed parsed = SqlParser.parse(text, name -> {
            readsVariable.set(true);
            return variables.text(name);
        });
        if (parsed.parameters() > 0 && !readsVariable.get() && text.sql().length() <= LONGEST_KEPT) {
            last = new Kept(text, parsed);
        }
        return parsed;
    }
}
