package dev.firn.planner.function.emit;

import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An operation given as DuckDB SQL, where {@code $0}, {@code $1} and so on stand for the arguments, {@code $*} for all
 * of them, and {@code $T} for the physical type of the result. An argument that is named twice is still printed and
 * evaluated once. The text is Firn's own: users' values arrive as arguments, or as literals in quotes.
 */
public record Template(String name, String narrow, String wide, boolean isVolatile) implements Operation {
    private static final Pattern MARK = Pattern.compile("'[^']*+'|\\$(\\d+|T|\\*)");

    public static Expr call(String name, String sql, SqlType type, Expr... args) {
        return call(name, sql, type, List.of(args));
    }

    public static Expr call(String name, String sql, SqlType type, List<Expr> args) {
        return new Expr.Call(new Template(name, sql, sql, false), args, type);
    }

    /** For SQL that differs between the widths. */
    public static Expr call(String name, Function<Width, String> sql, SqlType type, List<Expr> args) {
        return new Expr.Call(new Template(name, sql.apply(Width.NARROW), sql.apply(Width.WIDE), false), args, type);
    }

    public static Expr volatileCall(String name, String sql, SqlType type, Expr... args) {
        return new Expr.Call(new Template(name, sql, sql, true), List.of(args), type);
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        String text = width == Width.NARROW ? narrow : wide;
        String type = width.physical(call.type());
        if (!mustBind(text, call.args())) {
            return fill(text, args, type);
        }
        // Every argument is bound, since the body of a lambda cannot hold a subquery.
        List<String> operands = new ArrayList<>(args);
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < args.size(); i++) {
            if (!(call.args().get(i) instanceof Expr.Literal)) {
                operands.set(i, "arg" + i);
                names.add("arg" + i);
                values.add(args.get(i));
            }
        }
        return "invoke(lambda " + names + ": " + fill(text, operands, type) + ", " + values + ")";
    }

    private static boolean mustBind(String text, List<Expr> args) {
        Set<String> seen = new HashSet<>();
        Matcher marks = MARK.matcher(text);
        while (marks.find()) {
            String mark = marks.group(1);
            if (mark != null
                    && Character.isDigit(mark.charAt(0))
                    && !seen.add(mark)
                    && !Bindings.isAtom(args.get(Integer.parseInt(mark)))) {
                return true;
            }
        }
        return false;
    }

    static String fill(String text, List<String> args, String type) {
        return MARK.matcher(text)
                .replaceAll(mark -> Matcher.quoteReplacement(
                        mark.group(1) == null
                                ? mark.group()
                                : switch (mark.group(1)) {
                                    case "T" -> type;
                                    case "*" -> String.join(", ", args);
                                    default -> args.get(Integer.parseInt(mark.group(1)));
                                }));
    }
}
