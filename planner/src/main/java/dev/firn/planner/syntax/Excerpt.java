package dev.firn.planner.syntax;

/** A part of a statement that the catalog stores: its tree, and SQL text that parses to the same tree. */
public record Excerpt<T>(T tree, String sql) {}
