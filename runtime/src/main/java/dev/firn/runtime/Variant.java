package dev.firn.runtime;

/**
 * A parameter of type VARIANT.
 *
 * @param json its text, such as <code>{"tags": ["new"]}</code>
 */
public record Variant(String json) {}
