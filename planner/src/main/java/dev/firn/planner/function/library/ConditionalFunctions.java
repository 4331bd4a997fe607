package dev.firn.planner.function.library;

import dev.firn.planner.function.Coercions;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/** Choosing between values. */
final class ConditionalFunctions {
    private ConditionalFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Conditionals");
        f.rule(
                "IFF",
                "boolean condition, any then, any otherwise",
                "One value if the condition is TRUE, else the other.",
                call -> call.iff(call.arg(0), call.arg(1), call.arg(2)));
        f.rule(
                "COALESCE",
                "any x, any more...",
                "The first value that is not NULL.",
                call -> Operators.coalesce(call.settings(), call.args()));
        f.rule(
                "IFNULL NVL",
                "any x, any otherwise",
                "x, or the other value if x is NULL.",
                call -> call.coalesce(call.arg(0), call.arg(1)));
        f.rule(
                "NVL2",
                "any x, any then, any otherwise",
                "One value if x is not NULL, else the other.",
                call -> call.iff(Logic.notNull(call.arg(0)), call.arg(1), call.arg(2)));
        f.rule("NULLIF", "any x, any y", "NULL if x equals y, else x.", call -> nullIf(call, call.arg(1)));
        f.rule("NULLIFZERO", "number x", "NULL if x is 0, else x.", call -> nullIf(call, Literals.number(0)));
        f.rule(
                "ZEROIFNULL",
                "number x",
                "0 if x is NULL, else x.",
                call -> call.coalesce(call.arg(0), Literals.number(0)));
        f.rule(
                "EQUAL_NULL",
                "any x, any y",
                "Equality under which NULL equals NULL.",
                call -> call.compare(Logic.SAME, call.arg(0), call.arg(1)));
        f.rule(
                "DECODE",
                "any x, any search, any result, any more...",
                "The result after the first search value that equals x, NULLs too; else the last odd argument, or NULL.",
                ConditionalFunctions::decode);
        extreme(f, "GREATEST", "The largest value; NULL if any is.", "greatest", true);
        extreme(f, "LEAST", "The smallest value; NULL if any is.", "least", true);
        extreme(f, "GREATEST_IGNORE_NULLS", "The largest value that is not NULL.", "greatest", false);
        extreme(f, "LEAST_IGNORE_NULLS", "The smallest value that is not NULL.", "least", false);
        f.rule(
                "BOOLAND",
                "boolean x, boolean y",
                "AND, where a number other than 0 is TRUE.",
                call -> Logic.AND.of(call.args()));
        f.rule("BOOLOR", "boolean x, boolean y", "OR, likewise.", call -> Logic.OR.of(call.args()));
        f.rule(
                "BOOLXOR",
                "boolean x, boolean y",
                "Whether exactly one is TRUE.",
                call -> Logic.NOT_EQUAL.of(call.args()));
        f.rule("BOOLNOT", "boolean x", "NOT, likewise.", call -> Logic.NOT.of(call.args()));
        paired(f, "REGR_VALX", "x, or NULL if y is NULL.", "(CASE WHEN $0 IS NOT NULL THEN $1 END)", 1);
        paired(f, "REGR_VALY", "y, or NULL if x is NULL.", "(CASE WHEN $1 IS NOT NULL THEN $0 END)", 0);
        return f;
    }

    private static void paired(FunctionFamily f, String name, String description, String template, int kept) {
        f.sql(name, "float y, float x", description, SqlType.FLOAT, template, RowForms.strict(in -> in.get(kept)));
    }

    private static void extreme(FunctionFamily f, String name, String description, String function, boolean strict) {
        f.rule(name, "any x, any more...", description, call -> extreme(call, function, strict));
    }

    private static Expr nullIf(CallSite call, Expr other) {
        return LetBindings.let(call.arg(0), x -> call.iff(call.compare(Logic.EQUAL, x, other), Literals.of(null), x));
    }

    private static Expr decode(CallSite call) {
        return LetBindings.let(call.arg(0), subject -> {
            List<Expr> whens = new ArrayList<>();
            List<Expr> thens = new ArrayList<>();
            for (int i = 1; call.has(i + 1); i += 2) {
                whens.add(call.compare(Logic.SAME, subject, call.arg(i)));
                thens.add(call.arg(i + 1));
            }
            int count = call.args().size();
            return Operators.caseOf(call.settings(), null, whens, thens, count % 2 == 0 ? call.arg(count - 1) : null);
        });
    }

    private static Expr extreme(CallSite call, String function, boolean strict) {
        SqlType type = Coercions.unify(call.settings(), call.args()).type();
        List<Expr> values = Lists.map(call.args(), value -> VariantFunctions.sortable(call.cast(value, type)));
        List<String> marks = Lists.generate(values.size(), i -> "$" + i);
        String sql = function + "(" + String.join(", ", marks) + ")";
        if (strict) {
            sql = "(CASE WHEN " + String.join(" IS NOT NULL AND ", marks) + " IS NOT NULL THEN " + sql + " END)";
        }
        return type.is(Kind.NULL)
                ? Literals.of(null)
                : VariantFunctions.fromSortable(
                        Template.call(
                                call.name(),
                                sql,
                                extremeForm(function.equals("greatest") ? 1 : -1, strict),
                                values.get(0).type(),
                                values.toArray(Expr[]::new)),
                        type);
    }

    private static JavaForm extremeForm(int sign, boolean strict) {
        return (given, type, rows) -> {
            List<ColumnVector> args = Vectors.aligned(given);
            VectorWriter results = new VectorWriter(type, rows);
            for (int row = 0; row < rows; row++) {
                ColumnVector best = null;
                boolean known = true;
                for (ColumnVector arg : args) {
                    if (arg.isNull(row)) {
                        known = !strict;
                    } else if (best == null || sign * Integer.signum(arg.compare(row, best, row)) > 0) {
                        best = arg;
                    }
                }
                if (known && best != null) {
                    results.copy(row, best, row);
                }
            }
            return results.build();
        };
    }
}
