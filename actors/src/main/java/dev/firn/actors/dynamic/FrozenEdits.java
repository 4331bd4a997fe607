package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.DynamicTableMessage.Amend;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Users' changes of frozen rows. They need no write lease, since only a recompute or another such change moves frozen
 * rows, and both are detected at the commit.
 */
final class FrozenEdits {
    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final Map<String, Amend> waiting = new LinkedHashMap<>();

    FrozenEdits(Entity<DynamicState> self, RefreshProgress progress, VersionManager versions) {
        this.self = self;
        this.progress = progress;
        this.versions = versions;
    }

    void receive(Amend request) {
        self.atRevision(request.revision(), () -> waiting.put(request.change().name(), request));
    }

    /** Commits or refuses those that wait. No refresh may be running. */
    void serve() {
        for (Iterator<Amend> rest = waiting.values().iterator(); rest.hasNext() && !versions.isFull(); ) {
            Amend request = rest.next();
            rest.remove();
            Long stamp = self.state().amendments().get(request.change().name());
            if (stamp != null) {
                self.reply(request, new LongReply(stamp));
            } else {
                Optional<String> condition =
                        condition().filter(text -> Amend.digest(text).equals(request.condition()));
                refusal(request, condition.isPresent())
                        .ifPresentOrElse(
                                problem -> self.refuse(request, problem),
                                () -> commit(request, condition.orElseThrow()));
            }
        }
    }

    private Optional<Problem> refusal(Amend request, boolean sameCondition) {
        if (!sameCondition) {
            return conflict("has a new FROZEN WHERE. Refresh it, and run the statement again.");
        }
        if (request.readAt() < progress.rewrittenAt()) {
            return conflict("was recomputed or changed while the statement ran. Run it again.");
        }
        return self.state().contents().expired(request.change())
                ? Optional.of(VersionManager.ATTEMPT_EXPIRED)
                : Optional.empty();
    }

    /** The FROZEN WHERE of the last refresh. */
    private Optional<String> remembered() {
        return Optional.ofNullable(Objects.requireNonNull(self.state().memory()).frozenWhere());
    }

    private Optional<String> condition() {
        return remembered()
                .or(() -> self.definition(DynamicTableDefinition.class).flatMap(DynamicTableDefinition::frozenWhere));
    }

    private Optional<Problem> conflict(String why) {
        return Optional.of(new Problem(ErrorCode.CONFLICT, self.name() + " " + why, null));
    }

    private void commit(Amend request, String condition) {
        Edit edit = request.change();
        long stamp = Math.max(self.now(), progress.reached());
        Event amended = new DynamicState.Amended(
                edit.name(), edit.totals(), stamp, remembered().isPresent() ? DynamicState.UNCHANGED : condition);
        progress.write();
        versions.commit(amended, List.of(edit), stamp);
        progress.amended();
        self.reply(request, new LongReply(stamp));
    }
}
