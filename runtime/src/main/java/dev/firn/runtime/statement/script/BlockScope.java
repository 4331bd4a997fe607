package dev.firn.runtime.statement.script;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of one block or loop body, and the handlers that guard its steps. */
final class BlockScope {
    /** A handler, and the scope that it guards. */
    record Catcher(BlockScope guarded, Script.Handler handler) {}

    private static final Set<String> BUILT_IN_EXCEPTIONS =
            Set.of("OTHER", ScriptError.OF_STATEMENT, ScriptError.OF_EXPRESSION);

    private final @Nullable BlockScope outer;
    private final Map<String, BlockVariable> slots;
    private final List<Script.Handler> handlers;
    private final @Nullable ScriptError handled;

    private BlockScope(
            @Nullable BlockScope outer,
            Map<String, BlockVariable> slots,
            List<Script.Handler> handlers,
            @Nullable ScriptError handled) {
        this.outer = outer;
        this.slots = slots;
        this.handlers = handlers;
        this.handled = handled;
    }

    static BlockScope outermost() {
        return new BlockScope(null, new HashMap<>(), List.of(), null);
    }

    BlockScope inner() {
        return new BlockScope(this, new HashMap<>(), List.of(), handled);
    }

    /** The same names, under these handlers. */
    BlockScope guardedBy(List<Script.Handler> guards) {
        for (Script.Handler guard : guards) {
            guard.exceptions().stream()
                    .filter(name -> !BUILT_IN_EXCEPTIONS.contains(name.last()))
                    .forEach(name -> require(name, BlockVariable.Declared.class, "an exception"));
        }
        return new BlockScope(outer, slots, guards, handled);
    }

    /** The scope in which a handler runs. It has this scope's names and the error's variables, but not its handlers. */
    BlockScope handling(ScriptError failure) {
        BlockScope scope = new BlockScope(outer, slots, List.of(), failure).inner();
        scope.put("SQLCODE", new Expr.Literal(BigDecimal.valueOf(failure.number()), SqlType.INTEGER));
        scope.put("SQLERRM", Expr.Literal.text(failure.text()));
        scope.put("SQLSTATE", Expr.Literal.text(failure.error().code().sqlState()));
        return scope;
    }

    Optional<ScriptError> handled() {
        return Optional.ofNullable(handled);
    }

    /** The nearest handler that takes the failure. */
    Optional<Catcher> catcher(ScriptError failure) {
        return Lists.find(
                        handlers,
                        handler -> handler.exceptions().stream()
                                .anyMatch(name -> failure.isNamed(name.last(), find(name.last()))))
                .map(handler -> new Catcher(this, handler))
                .or(() -> outer == null ? Optional.empty() : outer.catcher(failure));
    }

    void put(String name, Expr.Literal value) {
        slots.put(name, new BlockVariable.Variable(value));
    }

    void declare(Name name, BlockVariable slot) {
        if (slots.putIfAbsent(name.last(), slot) != null) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    name + " is declared twice in one block. To change it, leave out LET.",
                    name.position());
        }
    }

    Optional<BlockVariable> find(String name) {
        return Optional.ofNullable(slots.get(name)).or(() -> outer == null ? Optional.empty() : outer.find(name));
    }

    /** The noun, with its article, names the kind of slot in a refusal. */
    <S extends BlockVariable> S require(Name name, Class<S> kind, String noun) {
        BlockVariable slot = find(name.last())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_IDENTIFIER,
                        "Invalid identifier '" + name + "': it is not declared here."
                                + Spelling.nearest(name.last(), names())
                                        .map(near -> " Did you mean " + Name.spell(near) + "?")
                                        .orElse(""),
                        name.position()));
        if (!kind.isInstance(slot)) {
            throw new SqlException(ErrorCode.WRONG_OBJECT_TYPE, name + " is not " + noun + ".", name.position());
        }
        return kind.cast(slot);
    }

    private List<String> names() {
        return Lists.concat(slots.keySet(), outer == null ? List.of() : outer.names());
    }

    /** The value of a variable, or of a field of a loop's row. */
    Optional<Expr.Literal> value(Name name) {
        BlockVariable slot = find(name.parts().get(0)).orElse(null);
        if (slot instanceof BlockVariable.Row row && name.parts().size() == 2) {
            return row.field(name.last());
        }
        return slot instanceof BlockVariable.Variable variable && name.parts().size() == 1
                ? Optional.of(variable.value)
                : Optional.empty();
    }
}
