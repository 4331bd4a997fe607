/** Users, roles, accounts and shares, their grants, and what each statement needs. Internal. */
@NullMarked
package dev.firn.runtime.statement.access;

import org.jspecify.annotations.NullMarked;
