package dev.firn.persistence.backup;

import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.Register;

/** Says that a journal is a copy on which no node has started yet. */
public final class CopyMark {
    private static final String FRESH = "fresh";

    private final Register register;

    public CopyMark(Journal journal) {
        register = new Register(journal, "copy");
    }

    public boolean isSet() {
        return register.read().has(FRESH);
    }

    void set() {
        register.update(value -> value.put(FRESH, true));
    }

    public void clear() {
        register.update(value -> value.remove(FRESH));
    }
}
