/** Commands for whole deployments: a local cluster, backup and restore. Internal. */
@NullMarked
package dev.firn.runtime.cluster;

import org.jspecify.annotations.NullMarked;
