package dev.firn.planner.syntax;

/** What an {@link Expression.Operation} does. Each NOT form is NOT around the plain one. */
public enum Operator {
    /** Of two or more operands, as are OR and CONCAT. */
    AND,
    OR,
    CONCAT,
    NOT,
    NEGATE,
    PLUS,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    /** IS NOT DISTINCT FROM. */
    SAME,
    IS_NULL,
    BETWEEN,
    /** The first operand among the others. */
    IN,
    /** With the ESCAPE character as a third operand, as for ILIKE. */
    LIKE,
    ILIKE,
    RLIKE,
    /** A value, then the steps into it: each an object's key or an array's index. */
    PATH
}
