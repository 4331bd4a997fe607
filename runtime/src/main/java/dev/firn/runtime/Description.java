package dev.firn.runtime;

import java.util.List;

/**
 * What a statement takes and gives, found without running it.
 *
 * @param columns of its result. One that is just a parameter without a value is VARCHAR
 * @param parameters how many values it takes
 */
public record Description(List<Result.Column> columns, int parameters) {}
