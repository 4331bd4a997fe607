package dev.firn.actors.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a statement.
 *
 * @param columns their names
 * @param rows with values as {@code Result.Row.get} gives them. A large list is read from disk as it is walked
 * @param timestamp of the statement's commit, or of its start if it wrote nothing
 */
public record Executed(List<String> columns, List<List<@Nullable Object>> rows, Instant timestamp) {}
