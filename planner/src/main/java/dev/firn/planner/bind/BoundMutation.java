package dev.firn.planner.bind;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Mutation;

/** An UPDATE, DELETE or MERGE, and the table that it changes. */
public record BoundMutation(CatalogObject table, Mutation mutation) {}
