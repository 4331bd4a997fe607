package dev.firn.planner.syntax;

import dev.firn.planner.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column in a CREATE or an ADD COLUMN.
 *
 * @param type none where a query supplies it
 * @param nullable false under NOT NULL or PRIMARY KEY
 * @param identity the numbering of AUTOINCREMENT or IDENTITY
 */
public record ColumnDefinition(
        Name name,
        @Nullable SqlType type,
        boolean nullable,
        @Nullable Excerpt<Expression> defaultValue,
        Create.@Nullable Sequence identity,
        @Nullable String comment) {}
