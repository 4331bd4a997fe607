package dev.firn.runtime.session;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.syntax.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Who runs which statement, and who answers which of the binder's questions. Filled once, before any session starts. */
public final class Handlers {
    /** Runs one type of statement. */
    @FunctionalInterface
    public interface Handler<S extends Statement> {
        Rows run(Context context, S statement);
    }

    /** Answers a call whose value or rows come from the session. */
    @FunctionalInterface
    public interface Answer<T> {
        T of(Context context, List<Expr> arguments);
    }

    /** Fills a {@link Source.Virtual} before its plan runs. Arguments that are NULL are left out. */
    @FunctionalInterface
    public interface Filler {
        Rows rows(Context context, Map<String, Object> arguments);
    }

    /** Who may call a function or read a virtual table. */
    public enum Audience {
        /** It tells only of the session, or of objects that it finds in the role's own catalog and checks itself. */
        ANY_ROLE,
        /** Only the ACCOUNTADMIN of the deployment's first account. */
        ADMINISTRATOR
    }

    /** Refuses what the session's role may not do. */
    public interface Guard {
        void admit(Context context, Statement statement);

        /** For a function, a table function or a virtual table. */
        void admit(Context context, String name, Audience audience);
    }

    private @Nullable Guard guard;
    private final Map<Class<?>, Handler<Statement>> statements = new HashMap<>();
    private final Map<String, Answer<Expr>> functions = new HashMap<>();
    private final Map<String, Answer<Plan>> tableFunctions = new HashMap<>();
    private final Map<String, Filler> fillers = new HashMap<>();
    private @Nullable BiFunction<Context, Relation.Staged, Plan> stagedFiles;

    /** Sets the guard that every statement, function and virtual table passes before it runs. */
    public void guard(Guard first) {
        guard = first;
    }

    Guard guard() {
        return Objects.requireNonNull(guard);
    }

    private <T> Answer<T> guarded(String name, Audience audience, Answer<T> answer) {
        return (context, arguments) -> {
            guard().admit(context, name, audience);
            return answer.of(context, arguments);
        };
    }

    public <S extends Statement> void statement(Class<S> type, Handler<S> handler) {
        statements.put(type, (context, statement) -> handler.run(context, type.cast(statement)));
    }

    public void function(String name, Audience audience, Answer<Expr> answer) {
        functions.put(name, guarded(name, audience, answer));
    }

    public void tableFunction(String name, Audience audience, Answer<Plan> answer) {
        tableFunctions.put(name, guarded(name, audience, answer));
    }

    public void virtualTable(String name, Audience audience, Filler filler) {
        fillers.put(name, (context, arguments) -> {
            guard().admit(context, name, audience);
            return filler.rows(context, arguments);
        });
    }

    /** Answers {@link BindingContext#stagedFiles}. */
    public void stagedFiles(BiFunction<Context, Relation.Staged, Plan> reader) {
        stagedFiles = reader;
    }

    Rows run(Context context, Statement statement) {
        Claims.beforeRunning(context, statement);
        return Objects.requireNonNull(
                        statements.get(statement.getClass()),
                        statement.getClass().getName())
                .run(context, statement);
    }

    Optional<Answer<Expr>> function(String name) {
        return Optional.ofNullable(functions.get(name));
    }

    Optional<Answer<Plan>> tableFunction(String name) {
        return Optional.ofNullable(tableFunctions.get(name));
    }

    Filler filler(String name) {
        return Objects.requireNonNull(fillers.get(name), name);
    }

    BiFunction<Context, Relation.Staged, Plan> stagedFiles() {
        return Objects.requireNonNull(stagedFiles);
    }
}
