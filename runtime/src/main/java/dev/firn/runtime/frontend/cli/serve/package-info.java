/** {@code firn serve}, which runs a node with a server in front of it. */
@NullMarked
package dev.firn.runtime.frontend.cli.serve;

import org.jspecify.annotations.NullMarked;
