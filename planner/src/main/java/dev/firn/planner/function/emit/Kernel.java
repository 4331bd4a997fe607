package dev.firn.planner.function.emit;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.JavaForm;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function written in Java, for what DuckDB cannot do exactly. The executor calls all kernels through one function of
 * its own, one of whose arguments describes the call: see {@link KernelCall}. With constant arguments a kernel runs while
 * binding, and gives a literal.
 */
public final class Kernel {
    /** Gives a value of the result's Java class, or null. Any Number will do for a NUMBER. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(Inputs in);
    }

    /** Filled as the classes that declare kernels load, which is before any SQL that names one is printed. */
    private static final Map<String, Kernel> BY_NAME = new ConcurrentHashMap<>();

    /** A result that is this much longer than its arguments, as REPEAT's can be, is not folded into the SQL text. */
    private static final int MOST_GROWTH = 10_000;

    /**
     * Folding gives up after this many checks for cancellation. The executor then runs the call, under its time limits.
     */
    private static final int MOST_FOLDING_CHECKS = 100_000;

    private final String name;
    private final Body body;
    private final Template.ErrorSite errorSite;
    private final UnaryOperator<JavaForm> form;

    private Kernel(String name, Body body, Template.ErrorSite errorSite, UnaryOperator<JavaForm> form) {
        this.name = name;
        this.body = body;
        this.errorSite = errorSite;
        this.form = form;
    }

    /** A kernel that gives NULL when any argument is NULL. */
    public static Kernel strict(String name, Body body) {
        return seeingNulls(name, in -> in.hasNull() ? null : body.apply(in));
    }

    public static Kernel seeingNulls(String name, Body body) {
        Kernel kernel = new Kernel(name, body, new Template.ErrorSite(name, null), UnaryOperator.identity());
        if (BY_NAME.putIfAbsent(name, kernel) != null) {
            throw new IllegalStateException("Two kernels are named " + name);
        }
        return kernel;
    }

    /** The body, giving NULL for a value that it cannot take, as the TRY_ functions do. */
    public static Body orNull(Body body) {
        return in -> {
            try {
                return body.apply(in);
            } catch (SqlException e) {
                return null;
            }
        };
    }

    /** Runs the body and gives its error message, or NULL if it succeeds, as the CHECK_ functions do. */
    public static Body errorOf(Body body) {
        return in -> {
            try {
                body.apply(in);
                return null;
            } catch (SqlException e) {
                return e.getMessage();
            }
        };
    }

    static Kernel named(String name) {
        return Objects.requireNonNull(BY_NAME.get(name), name);
    }

    /** This kernel, with errors that name the function as the user knows it. */
    public Kernel calledAs(String function) {
        return new Kernel(name, body, new Template.ErrorSite(function, null), form);
    }

    /** This kernel, with errors that name the column in which its result is stored. */
    public Kernel storedIn(String target) {
        return new Kernel(name, body, new Template.ErrorSite(errorSite.function(), target), form);
    }

    /** This kernel with another Java form, which is made from the one that runs the body for each row. */
    public Kernel withForm(UnaryOperator<JavaForm> other) {
        return new Kernel(name, body, errorSite, other);
    }

    /** This kernel, which the inline executor runs only where one of the {@link UnitForms} overflows. */
    public Kernel after(JavaForm quick) {
        return withForm(general -> UnitForms.either(quick, form.apply(general)));
    }

    public Expr call(Settings settings, SqlType type, Expr... args) {
        return call(settings, type, List.of(args));
    }

    public Expr call(Settings settings, SqlType type, List<Expr> args) {
        return behind(settings, type, args, (width, self) -> self);
    }

    /** A {@link Template} that calls this kernel, to be part of a larger one over the same arguments. */
    public String sql(Settings settings, SqlType type, List<Expr> args, Width width) {
        return KernelCall.template(name, settings, type, args, width);
    }

    /**
     * A call that native SQL answers where it can.
     *
     * @param template gives a {@link Template} for a width, from one that calls this kernel
     */
    public Expr behind(Settings settings, SqlType type, List<Expr> args, BiFunction<Width, String, String> template) {
        return fold(settings, type, args).orElseGet(() -> {
            String self = sql(settings, type, args, Width.NARROW);
            return Template.call(
                    name,
                    width -> template.apply(width, width.hasNanos() ? sql(settings, type, args, width) : self),
                    type,
                    args,
                    errorSite,
                    javaForm(settings));
        });
    }

    /** The Java form of its calls, and of SQL that computes the same. */
    public JavaForm javaForm(Settings settings) {
        return form.apply(RowForms.of(settings, in -> {
            Object result = apply(in);
            // Half a character, and the sign of a zero, are lost on the way back to DuckDB.
            if (result instanceof String text && !Values.isWellFormed(text)) {
                throw new BeyondInline("half of a character");
            }
            return result instanceof Double real ? (Object) (real + 0) : result;
        }));
    }

    private Optional<Expr> fold(Settings settings, SqlType type, List<Expr> args) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Expr arg : args) {
            if (!(arg instanceof Expr.Literal literal)) {
                return Optional.empty();
            }
            values.add(literal.value());
        }
        CancelScope statement = CancelScope.current();
        AtomicInteger checks = new AtomicInteger();
        CancelScope folding =
                new CancelScope(() -> statement.isCancelled() || checks.incrementAndGet() > MOST_FOLDING_CHECKS);
        try {
            Object result = folding.run(() ->
                            Optional.ofNullable(apply(new Inputs(values, Lists.map(args, Expr::type), type, settings))))
                    .orElse(null);
            // A TRY_ function gives NULL when it is stopped.
            folding.check();
            boolean tooLong = length(result) > MOST_GROWTH + 2 * Lists.sum(values, Kernel::length);
            return tooLong ? Optional.empty() : Optional.of(new Expr.Literal(result, type));
        } catch (SqlException e) {
            statement.check();
            // It fails when it runs, unless a CASE keeps every row away from it.
            return Optional.empty();
        }
    }

    private static long length(@Nullable Object value) {
        return value instanceof String text ? text.length() : value instanceof byte[] bytes ? 2L * bytes.length : 0;
    }

    @Nullable
    Object apply(Inputs in) {
        try {
            Object result = body.apply(in);
            if (result instanceof Number number && in.result().is(SqlType.Kind.NUMBER)) {
                return Numbers.fit(decimal(number), in.result());
            }
            return result;
        } catch (DateTimeException | ArithmeticException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_VALUE,
                    "An argument is out of range: " + Values.quote(in.values().toString()));
        }
    }

    static BigDecimal decimal(Number number) {
        if (number instanceof Integer || number instanceof Long) {
            return BigDecimal.valueOf(number.longValue());
        }
        return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
    }
}
