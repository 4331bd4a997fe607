package dev.firn.runtime.query;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Relation;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The functions and virtual tables that a session answers. It is filled before any session starts. Any role may call
 * them, so each must find its objects in the role's own catalog, and check the privileges that it needs.
 */
public final class FunctionRegistry {
    /** Answers a call whose value or rows come from the session. */
    @FunctionalInterface
    public interface Answer<T> {
        T of(OperationContext context, List<Expr> arguments);
    }

    /** Fills a {@link Source.Virtual} before its plan runs. Arguments that are NULL are left out. */
    @FunctionalInterface
    public interface Filler {
        Rows rows(OperationContext context, Map<String, Object> arguments);
    }

    private final Map<String, Answer<Expr>> functions = new HashMap<>();
    private final Map<String, Answer<Plan>> tableFunctions = new HashMap<>();
    private final Map<String, Filler> fillers = new HashMap<>();
    private @Nullable BiFunction<OperationContext, Relation.Staged, Plan> stagedFiles;

    public void function(String name, Answer<Expr> answer) {
        functions.put(name, answer);
    }

    Optional<Answer<Expr>> function(String name) {
        return Optional.ofNullable(functions.get(name));
    }

    public void tableFunction(String name, Answer<Plan> answer) {
        tableFunctions.put(name, answer);
    }

    Optional<Answer<Plan>> tableFunction(String name) {
        return Optional.ofNullable(tableFunctions.get(name));
    }

    public void virtualTable(String name, Filler filler) {
        fillers.put(name, filler);
    }

    public void virtualTable(VirtualTable table, Filler filler) {
        fillers.put(table.name(), filler);
    }

    Filler filler(String name) {
        return Objects.requireNonNull(fillers.get(name), name);
    }

    /** Answers {@link BindingContext#stagedFiles}. */
    public void stagedFiles(BiFunction<OperationContext, Relation.Staged, Plan> reader) {
        stagedFiles = reader;
    }

    BiFunction<OperationContext, Relation.Staged, Plan> stagedFiles() {
        return Objects.requireNonNull(stagedFiles);
    }
}
