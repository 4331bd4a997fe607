package dev.firn.planner.bind;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Plan;

/** Rows for a table: a column for each of its fields, in order and of the field's type. */
public record BoundInsert(CatalogObject table, Plan rows) {}
