/** Users, roles, accounts and shares, their grants, and what each statement needs. Internal. */
@NullMarked
package dev.firn.runtime.access;

import org.jspecify.annotations.NullMarked;
