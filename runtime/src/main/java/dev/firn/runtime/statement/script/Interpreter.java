package dev.firn.runtime.statement.script;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.statement.StatementRunner;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a block: its control flow. */
final class Interpreter {
    /** Why a list of steps ended early. */
    sealed interface Exit {}

    record Returned(Expr.Literal value) implements Exit {}

    record ReturnedTable(Rows rows) implements Exit {}

    private record Jumped(Script.Jump jump) implements Exit {}

    private final OperationContext context;
    private final BlockScope outermost = BlockScope.outermost();
    private final Evaluator evaluator;
    private final Variables variables;

    Interpreter(QueryExecutor queries, StatementRunner statements, OperationContext context) {
        this.context = context;
        evaluator = new Evaluator(queries, statements, context, outermost);
        variables = new Variables(evaluator);
    }

    /** Runs the block with these variables around it, and gives what it returned: NULL if it reached its end. */
    Exit run(Script.Block block, Map<String, Expr.Literal> parameters) {
        BlockScope scope = outermost.inner();
        parameters.forEach(scope::put);
        try {
            return steps(List.of(block), scope).orElse(new Returned(Expr.Literal.nullOf(SqlType.NULL)));
        } catch (ScriptError failure) {
            throw failure.error();
        }
    }

    private Optional<Exit> steps(List<Script> steps, BlockScope scope) {
        for (Script step : steps) {
            Optional<Exit> exit;
            try {
                exit = attempt(step, scope);
            } catch (ScriptError failure) {
                // Whatever a cancelled statement failed with, no handler may keep it going.
                context.progress().cancellation().check();
                exit = handle(
                        failure,
                        failure.route(scope).filter(catcher -> catcher.handler().resumes()));
            }
            if (exit.isPresent()) {
                return exit;
            }
        }
        return Optional.empty();
    }

    private Optional<Exit> handle(ScriptError failure, Optional<BlockScope.Catcher> found) {
        BlockScope.Catcher catcher = found.orElseThrow(() -> failure);
        return steps(catcher.handler().body(), catcher.guarded().handling(failure));
    }

    private Optional<Exit> attempt(Script step, BlockScope scope) {
        try {
            return step(step, scope);
        } catch (SqlException e) {
            throw ScriptError.of(e.at(step.position()), ScriptError.OF_EXPRESSION);
        }
    }

    private Optional<Exit> step(Script step, BlockScope scope) {
        if (step instanceof Script.Block block) {
            return block(block, scope.inner());
        } else if (step instanceof Script.Choice choice) {
            return steps(chosen(choice, scope), scope.inner());
        } else if (step instanceof Script.Loop loop) {
            return loop(loop, scope);
        } else if (step instanceof Script.Count count) {
            return count(count, scope);
        } else if (step instanceof Script.Each each) {
            return each(each, scope);
        } else if (step instanceof Script.Jump jump) {
            return Optional.of(new Jumped(jump));
        } else if (step instanceof Script.Return end) {
            return Optional.of(new Returned(
                    end.value() == null ? Expr.Literal.nullOf(SqlType.NULL) : evaluator.value(end.value(), scope)));
        } else if (step instanceof Script.ReturnTable end) {
            return Optional.of(new ReturnedTable(variables.table(end.source(), scope)));
        } else if (step instanceof Script.Raise raise) {
            throw raised(raise, scope);
        } else if (step instanceof Script.Sql sql) {
            evaluator.run(sql.statement(), scope);
        } else {
            variables.apply(step, scope);
        }
        return Optional.empty();
    }

    /** A block's handlers do not guard its declarations. */
    private Optional<Exit> block(Script.Block block, BlockScope scope) {
        block.declarations().forEach(declaration -> attempt(declaration, scope));
        BlockScope guarded = scope.guardedBy(block.handlers());
        try {
            return steps(block.body(), guarded);
        } catch (ScriptError failure) {
            return handle(
                    failure,
                    failure.route(guarded).filter(catcher -> catcher.guarded().equals(guarded)));
        }
    }

    private static ScriptError raised(Script.Raise raise, BlockScope scope) {
        if (raise.exception() != null) {
            return ScriptError.raised(
                    scope.require(raise.exception(), BlockVariable.Declared.class, "an exception"), raise.position());
        }
        return scope.handled()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_STATEMENT, "Outside a handler, RAISE needs the name of an exception."))
                .again();
    }

    private List<Script> chosen(Script.Choice choice, BlockScope scope) {
        Expr.Literal subject =
                choice.subject() == null ? null : evaluator.value(choice.subject(), scope, bound -> bound);
        for (Script.Branch branch : choice.branches()) {
            if (subject == null
                    ? evaluator.holds(branch.test(), scope)
                    : evaluator.matches(subject, branch.test(), scope)) {
                return branch.body();
            }
        }
        return choice.otherwise();
    }

    private Optional<Exit> loop(Script.Loop loop, BlockScope scope) {
        long limit =
                Long.parseLong(context.session().parameters().get(SessionParameters.Parameter.MAX_LOOP_ITERATIONS));
        return rounds(loop.body(), scope, (round, inner) -> {
            if ((round > 0 && loop.until() != null && evaluator.holds(loop.until(), scope))
                    || (loop.entry() != null && !evaluator.holds(loop.entry(), scope))) {
                return false;
            }
            if (round >= limit) {
                throw ScriptError.runaway(
                        "The loop has run " + limit + " times. Check its condition, or raise MAX_LOOP_ITERATIONS.");
            }
            return true;
        });
    }

    private Optional<Exit> count(Script.Count count, BlockScope scope) {
        Optional<BigDecimal> first = bound(count.first(), scope);
        Optional<BigDecimal> last = bound(count.last(), scope);
        if (first.isEmpty() || last.isEmpty()) {
            return Optional.empty();
        }
        return rounds(count.body(), scope, (round, inner) -> {
            BigDecimal done = BigDecimal.valueOf(round);
            BigDecimal counter =
                    count.reverse() ? last.get().subtract(done) : first.get().add(done);
            inner.put(count.counter().last(), new Expr.Literal(counter, SqlType.INTEGER));
            return first.get().add(done).compareTo(last.get()) <= 0;
        });
    }

    private Optional<BigDecimal> bound(Script.Text text, BlockScope scope) {
        return Literals.numberOf(
                evaluator.value(text, scope, value -> Casts.explicit(context.settings(), value, SqlType.INTEGER)));
    }

    private Optional<Exit> each(Script.Each each, BlockScope scope) {
        Rows rows = each.source() != null
                ? variables.takeRows(each.source(), scope)
                : evaluator.rows(requireNonNull(each.query()), scope, List.of());
        Iterator<List<@Nullable Object>> rest = rows.values().iterator();
        return rounds(each.body(), scope, (round, inner) -> {
            if (!rest.hasNext()) {
                return false;
            }
            inner.declare(each.row(), new BlockVariable.Row(rows.columns(), rest.next()));
            return true;
        });
    }

    /** Decides whether a loop has another round, counted from 0, and gives that round's scope its variables. */
    private interface Entry {
        boolean enters(long round, BlockScope inner);
    }

    private Optional<Exit> rounds(Script.Body body, BlockScope scope, Entry entry) {
        for (long round = 0; ; round++) {
            context.progress().cancellation().check();
            BlockScope inner = scope.inner();
            if (!entry.enters(round, inner)) {
                return Optional.empty();
            }
            Optional<Exit> exit = steps(body.steps(), inner);
            if (exit.isPresent()) {
                if (!(exit.get() instanceof Jumped jumped
                        && (jumped.jump().label() == null
                                || jumped.jump().label().equals(body.label())))) {
                    return exit;
                }
                if (jumped.jump().leaves()) {
                    return Optional.empty();
                }
            }
        }
    }
}
