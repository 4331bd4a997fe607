/** Scripting: blocks, CALL and EXECUTE IMMEDIATE. Internal. */
@NullMarked
package dev.firn.runtime.script;

import org.jspecify.annotations.NullMarked;
