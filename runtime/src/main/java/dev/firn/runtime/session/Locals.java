package dev.firn.runtime.session;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.syntax.Name;
import java.util.Optional;

/** The variables of the scripting block that a statement or an expression stands in. */
@FunctionalInterface
public interface Locals {
    Locals NONE = (name, marked) -> Optional.empty();

    /** A variable, or a field of a loop's row. It is marked if a colon stands before it. */
    Optional<Expr.Literal> find(Name name, boolean marked);
}
