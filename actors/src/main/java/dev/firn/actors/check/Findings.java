package dev.firn.actors.check;

import dev.firn.persistence.store.Damage;
import dev.firn.planner.plan.Lists;
import java.util.List;

/** What some steps of a check have read, and found. */
public record Findings(long files, long bytes, List<Damage> damage) {
    public static final Findings NONE = new Findings(0, 0, List.of());

    public Findings plus(Findings more) {
        return new Findings(files + more.files, bytes + more.bytes, Lists.union(damage, more.damage));
    }
}
