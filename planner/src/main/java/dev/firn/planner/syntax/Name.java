package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import dev.firn.planner.error.Spelling;
import java.util.List;

/** A name of one or more parts, each folded to upper case unless it was quoted. IDENTIFIER() is already applied. */
public record Name(List<String> parts, Position position) {

    public static Name of(String part, Position position) {
        return new Name(List.of(part), position);
    }

    public String last() {
        return parts.get(parts.size() - 1);
    }

    /** The parts before the last. */
    public List<String> qualifier() {
        return parts.subList(0, parts.size() - 1);
    }

    /** One part, in double quotes if folding would change it. */
    public static String spell(String part) {
        return Spelling.identifier(part);
    }

    public static String spell(List<String> parts) {
        return Spelling.identifier(parts);
    }

    @Override
    public String toString() {
        return spell(parts);
    }
}
