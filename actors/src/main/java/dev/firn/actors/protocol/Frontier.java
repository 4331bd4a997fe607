package dev.firn.actors.protocol;

import java.util.Map;

/**
 * What a dynamic table's contents reflect.
 *
 * @param since the contents are right for every instant from this one to the data timestamp
 * @param inputs the version consumed of each input, by id
 */
public record Frontier(long dataTimestamp, long since, Map<String, Long> inputs) {}
