package dev.firn.persistence.version;

import dev.firn.planner.type.Width;

/**
 * What one refresh tells the next. The dynamic table stores it with each commit, and does not look inside.
 *
 * @param fingerprint of the plan and the rules that the hidden state was built for
 * @param width WIDE once a refresh has overflowed 64 bits
 * @param costs measurements of past refreshes
 */
public record RefreshMemory(String fingerprint, Width width, RefreshCosts costs) {}
