package dev.firn.planner.catalog;

/** The kinds of catalog object. */
public enum ObjectKind {
    DATABASE,
    SCHEMA,
    WAREHOUSE,
    TABLE,
    VIEW,
    DYNAMIC_TABLE,
    STREAM,
    STAGE,
    FILE_FORMAT,
    SEQUENCE,
    FUNCTION;

    /** The kind whose names this one competes for: a table, a view and a dynamic table cannot share a name. */
    public ObjectKind namespace() {
        return this == VIEW || this == STREAM || this == DYNAMIC_TABLE ? TABLE : this;
    }

    /** Whether listings of tables and views include the kind. */
    public boolean isListedAsTable() {
        return namespace() == TABLE && this != STREAM;
    }

    /** The kind as SQL spells it. */
    public String keyword() {
        return name().replace('_', ' ');
    }
}
