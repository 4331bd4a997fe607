/**
 * The work that actors ask of this module, as interfaces that hide the executor and table files, so that the actors can
 * be simulated without either. Internal.
 */
@NullMarked
package dev.firn.persistence.work;

import org.jspecify.annotations.NullMarked;
