package dev.firn.planner.catalog;

import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of catalog object. */
public enum ObjectKind {
    ACCOUNT,
    USER,
    ROLE,
    SHARE,
    DATABASE,
    SCHEMA,
    WAREHOUSE,
    TABLE,
    VIEW,
    DYNAMIC_TABLE,
    MATERIALIZED_VIEW,
    STREAM,
    TASK,
    ALERT,
    INTEGRATION,
    STAGE,
    FILE_FORMAT,
    SEQUENCE,
    PROCEDURE,
    FUNCTION;

    /** The kind whose names this one competes for: a table, a view and a dynamic table cannot share a name. */
    public ObjectKind namespace() {
        return this == VIEW || this == STREAM || this == DYNAMIC_TABLE || this == MATERIALIZED_VIEW ? TABLE : this;
    }

    /** Whether listings of tables and views include the kind. */
    public boolean isListedAsTable() {
        return namespace() == TABLE && this != STREAM;
    }

    /** The kind of object that holds this kind. Accounts are created with a privilege on the first of them. */
    public ObjectKind holder() {
        return switch (this) {
            case ACCOUNT, USER, ROLE, SHARE, DATABASE, WAREHOUSE, INTEGRATION -> ACCOUNT;
            case SCHEMA -> DATABASE;
            default -> SCHEMA;
        };
    }

    /** The kind that a plural in upper case stands for, such as {@code DYNAMIC TABLES}. */
    public static Optional<ObjectKind> ofPlural(String words) {
        return Stream.of(values())
                .filter(kind -> words.equals(kind.keyword() + "S"))
                .findFirst();
    }

    /** The kind as SQL spells it. */
    public String keyword() {
        return name().replace('_', ' ');
    }
}
