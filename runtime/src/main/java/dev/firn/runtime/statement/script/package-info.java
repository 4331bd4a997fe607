/** Scripting: blocks, CALL and EXECUTE IMMEDIATE. Internal. */
@NullMarked
package dev.firn.runtime.statement.script;

import org.jspecify.annotations.NullMarked;
