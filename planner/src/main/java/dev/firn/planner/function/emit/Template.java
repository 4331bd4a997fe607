package dev.firn.planner.function.emit;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.JavaForm;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An operation given as DuckDB SQL, where {@code $0}, {@code $1} and so on stand for the arguments, {@code $*} for all
 * of them, {@code $T} for the physical type of the result, and {@code $N}, after the text of an error, adds
 * where it arose. An argument that is named twice is still printed and evaluated once. The text is Firn's own: users' values
 * arrive as arguments, or as literals in quotes.
 *
 * @param texts one for each {@link Width}. Times are as that width holds them: see {@link TimeTemplate}
 */
public record Template(
        String name,
        Map<Width, String> texts,
        boolean isVolatile,
        ErrorSite errorSite,
        @Nullable JavaForm javaForm,
        @Nullable Recipe recipe)
        implements Operation {
    /**
     * What an error names.
     *
     * @param column the column in which the result is stored; without one, the columns that are read
     */
    record ErrorSite(String function, @Nullable String column) {}

    /** What the place of an error starts with. */
    static final String PLACE = " (in ";

    static final Pattern MARK = Pattern.compile("'[^']*+'|\\$(\\d+|T|N|\\*)");
    private static final int MOST_NAMED = 3;

    /** Where no time is involved, nanoseconds change nothing. */
    private static Map<Width, String> texts(Function<Width, String> sql, boolean timed) {
        Map<Width, String> texts = new EnumMap<>(Width.class);
        for (Width width : Width.values()) {
            texts.put(
                    width,
                    width.hasNanos() && !timed ? requireNonNull(texts.get(width.withoutNanos())) : sql.apply(width));
        }
        return texts;
    }

    public static Expr call(String name, String sql, SqlType type, Expr... args) {
        return call(name, sql, null, type, args);
    }

    /** With the Java form that computes the same, if there is one. */
    public static Expr call(String name, String sql, @Nullable JavaForm form, SqlType type, Expr... args) {
        return call(name, width -> sql, form, type, List.of(args));
    }

    /** For SQL that differs between the widths. */
    public static Expr call(
            String name, Function<Width, String> sql, @Nullable JavaForm form, SqlType type, List<Expr> args) {
        return call(name, sql, type, args, new ErrorSite(name, null), form);
    }

    static Expr call(
            String name,
            Function<Width, String> sql,
            SqlType type,
            List<Expr> args,
            ErrorSite errorSite,
            @Nullable JavaForm form) {
        boolean timed = type.holdsTimeOfDay()
                || args.stream().anyMatch(arg -> arg.type().holdsTimeOfDay());
        return new Expr.Call(new Template(name, texts(sql, timed), false, errorSite, form, null), args, type);
    }

    public static Expr volatileCall(String name, String sql, SqlType type, Expr... args) {
        Template template = new Template(name, texts(width -> sql, false), true, new ErrorSite(name, null), null, null);
        return new Expr.Call(template, List.of(args), type);
    }

    Template madeBy(Recipe call) {
        return new Template(name, texts, isVolatile, errorSite, javaForm, call);
    }

    /** The Java form and the recipe are left out: they compute what the texts do. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Template that
                && name.equals(that.name)
                && texts.equals(that.texts)
                && isVolatile == that.isVolatile
                && errorSite.equals(that.errorSite);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        return sql(call, args, width, ErrorDetail.NONE);
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width, ErrorDetail detail) {
        String text = requireNonNull(texts.get(width));
        boolean traced = detail == ErrorDetail.ALL && canTrace(text, call);
        if (traced) {
            // The struct tells a NULL result from a failure.
            text = "struct_extract(coalesce(try({'v': " + text + "}), " + outOfRange(call.type()) + "), 'v')";
        }
        if (text.contains("$N")) {
            String place =
                    detail == ErrorDetail.NONE ? "" : " || " + Sql.text(place(errorSite.function, columns(call)));
            text = MARK.matcher(text)
                    .replaceAll(mark -> Matcher.quoteReplacement("N".equals(mark.group(1)) ? place : mark.group()));
        }
        if (detail != ErrorDetail.NONE && text.contains(KernelCall.FUNCTION)) {
            text = KernelCall.withScope(text);
        }
        String type = width.physical(call.type());
        // An argument raises its own errors, so it stays outside TRY.
        if (traced ? call.args().stream().allMatch(LetBindings::isAtom) : !mustBind(text, call.args())) {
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

    /** TRY would swallow the errors that the text raises itself, and a lambda cannot be bound to a name. */
    private boolean canTrace(String text, Expr.Call call) {
        return !isVolatile
                && !text.contains("$N")
                && !text.contains("$*")
                && !text.contains("error(")
                && call.args().stream().noneMatch(LetBindings::isLambda);
    }

    private static String outOfRange(SqlType type) {
        return type.is(SqlType.Kind.NUMBER)
                ? Sql.raise(ErrorCode.NUMBER_OUT_OF_RANGE, "'Numeric value is out of range for " + type + "'$N")
                : Sql.raise(ErrorCode.INVALID_VALUE, "'A value is outside the range that its function accepts'$N");
    }

    private List<String> columns(Expr.Call call) {
        return errorSite.column != null
                ? List.of(errorSite.column)
                : Lists.map(Exprs.columns(call.args()), Column::name);
    }

    /** The words that follow the message of an error on a value. */
    public static String place(String function, List<String> columns) {
        String named = columns.stream()
                .filter(name -> !name.isEmpty())
                .limit(MOST_NAMED)
                .collect(Collectors.joining(", "));
        return PLACE + function + (named.isEmpty() ? "" : ", column " + named) + ")";
    }

    private static boolean mustBind(String text, List<Expr> args) {
        Set<String> seen = new HashSet<>();
        Matcher marks = MARK.matcher(text);
        while (marks.find()) {
            String mark = marks.group(1);
            if (mark != null
                    && Character.isDigit(mark.charAt(0))
                    && !seen.add(mark)
                    && !LetBindings.isAtom(args.get(Integer.parseInt(mark)))) {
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
