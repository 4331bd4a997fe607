/** What a connection starts and does not wait for: appenders, subscriptions and the public actor. Internal. */
@NullMarked
package dev.firn.runtime.embedded;

import org.jspecify.annotations.NullMarked;
