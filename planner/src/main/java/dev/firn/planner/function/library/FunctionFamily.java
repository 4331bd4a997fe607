package dev.firn.planner.function.library;

import com.google.common.base.Splitter;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.library.FunctionEntry.Trait;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.JavaForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A section of the function table, and the ways to add an entry to it. Names are separated by blanks. */
record FunctionFamily(String title, List<FunctionEntry> entries) {
    FunctionFamily(String title) {
        this(title, new ArrayList<>());
    }

    /** A scalar function that is one DuckDB expression (see {@link Template}), and the Java form that computes the same. */
    void sql(String names, String signature, String description, SqlType type, String template, JavaForm form) {
        rule(names, signature, description, call -> call.sql(template, type, form));
    }

    /** The same for one that Java cannot match in every bit. */
    void sqlOnly(String names, String signature, String description, SqlType type, String template) {
        rule(names, signature, description, call -> call.sqlOnly(template, type));
    }

    /** A scalar function written in Java, which is NULL when any argument is. */
    void java(String names, String signature, String description, SqlType type, Kernel.Body body) {
        kernel(names, signature, description, type, Kernel.strict(main(names), body));
    }

    /** A scalar function written in Java, which is also given NULLs. */
    void javaWithNulls(String names, String signature, String description, SqlType type, Kernel.Body body) {
        kernel(names, signature, description, type, Kernel.seeingNulls(main(names), body));
    }

    private void kernel(String names, String signature, String description, SqlType type, Kernel kernel) {
        rule(names, signature, description, call -> call.java(kernel, type));
    }

    /** A scalar function with its own typing. */
    void rule(String names, String signature, String description, FunctionEntry.Rule rule, Trait... traits) {
        add(Builtin.Kind.SCALAR, names, signature, description, rule, traits);
    }

    void aggregate(String names, String signature, String description, FunctionEntry.Rule rule, Trait... traits) {
        add(Builtin.Kind.AGGREGATE, names, signature, description, rule, traits);
    }

    void window(String names, String signature, String description, FunctionEntry.Rule rule, Trait... traits) {
        add(Builtin.Kind.WINDOW, names, signature, description, rule, traits);
    }

    private void add(
            Builtin.Kind kind,
            String names,
            String signature,
            String description,
            FunctionEntry.Rule rule,
            Trait[] traits) {
        entries.add(
                new FunctionEntry(split(names), kind, Signature.parse(signature), description, Set.of(traits), rule));
    }

    static String main(String names) {
        return split(names).get(0);
    }

    private static List<String> split(String names) {
        return Splitter.on(' ').splitToList(names);
    }
}
