package dev.firn.planner.syntax;

/** A part of a statement that is stored, with the text that parses to it again. */
public record Excerpt<T>(T tree, String sql) {}
