package dev.firn.planner.bind.query;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.plan.Expr;
import java.util.List;

/** A CALL: the procedure, which of its overloads takes the arguments, and a value for each of that one's parameters. */
public record BoundCall(CatalogObject procedure, Routine.Overload overload, List<Expr> arguments) {}
