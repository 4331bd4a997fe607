/**
 * Keeps a role's rights from running text that the role did not choose. Text could reach them in three ways: it gets a new
 * owner ({@link dev.firn.planner.consent.OwnershipTransfer}), a name in it gets a new meaning
 * ({@link dev.firn.planner.consent.NameGuard}), or it calls a procedure that runs as its caller
 * ({@link dev.firn.planner.consent.CallStack}). Internal.
 */
@NullMarked
package dev.firn.planner.consent;

import org.jspecify.annotations.NullMarked;
