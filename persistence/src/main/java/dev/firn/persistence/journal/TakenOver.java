package dev.firn.persistence.journal;

import java.sql.SQLException;

/** An append was refused, because it did not directly follow the actor's last event. Nothing was written. */
public final class TakenOver extends SQLException {
    private static final long serialVersionUID = 1;

    TakenOver(String actor) {
        super("Another writer has taken over " + actor);
    }
}
