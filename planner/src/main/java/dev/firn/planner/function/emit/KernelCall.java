package dev.firn.planner.function.emit;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.Splitter;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One place where SQL calls a {@link Kernel}. Its description names the kernel; the time zone and the finest unit, where
 * times are involved; and the types. It also holds the constant arguments, so that only the others cross from the executor
 * for each row. It ends with the place that an error should name.
 */
public final class KernelCall {
    /** The executor's function. It takes the scope's key, the description and the arguments, all as text, and gives text. */
    public static final String FUNCTION = "firn_java";

    /** The connection's variable that holds the key of its work's {@link CancelScope}. */
    public static final String SCOPE_VARIABLE = "firn_scope";

    private static final Pattern CALL = Pattern.compile("'[^']*+'|(" + FUNCTION + "\\()");

    private static final int FIRST_ARGUMENT = 3;

    private final Kernel kernel;
    private final Settings settings;
    private final boolean withNanos;
    private final SqlType result;
    private final String place;
    private final List<SqlType> types = new ArrayList<>();
    private final List<@Nullable Object> constants = new ArrayList<>();
    private final List<Integer> variablePlaces = new ArrayList<>();

    public KernelCall(String description) {
        int end = description.contains(Template.PLACE) ? description.indexOf(Template.PLACE) : description.length();
        List<String> parts = Splitter.on(' ').splitToList(description.substring(0, end));
        List<String> clock = Splitter.on(',').splitToList(parts.get(1));
        kernel = Kernel.named(parts.get(0));
        settings = clock.get(0).equals("-") ? Settings.DEFAULT : new Settings(clock.get(0), 0, 0);
        withNanos = clock.contains("ns");
        result = readType(parts.get(2));
        place = description.substring(end);
        for (String part : parts.subList(FIRST_ARGUMENT, parts.size())) {
            int equals = part.indexOf('=');
            SqlType type = readType(equals < 0 ? part : part.substring(0, equals));
            if (equals < 0) {
                variablePlaces.add(types.size());
            }
            types.add(type);
            constants.add(
                    equals < 0
                            ? null
                            : KernelEncoding.read(
                                    URLDecoder.decode(part.substring(equals + 1), StandardCharsets.UTF_8), type));
        }
    }

    /** Computes one row from the arguments after the description. */
    public @Nullable String apply(List<@Nullable String> arguments) {
        List<@Nullable Object> values = new ArrayList<>(constants);
        for (int i = 0; i < arguments.size(); i++) {
            String text = arguments.get(i);
            int index = variablePlaces.get(i);
            values.set(index, text == null ? null : KernelEncoding.read(text, types.get(index)));
        }
        Object value = kernel.apply(new Inputs(values, types, result, settings));
        if (!withNanos && result.holdsTimeOfDay() && Nanos.of(value) != 0) {
            throw new Nanos.Needed();
        }
        if (value instanceof Double real && Double.isFinite(real)) {
            // DuckDB reads any notation, and this one is the quickest to write.
            return NumberOutput.toString(real + 0, true);
        }
        return value == null ? null : KernelEncoding.write(value, result);
    }

    /** A message about this call, with where it arose. */
    public String located(String message) {
        return message.endsWith(".") ? message.substring(0, message.length() - 1) + place + "." : message + place;
    }

    static String template(String name, Settings settings, SqlType result, List<Expr> args, Width width) {
        List<SqlType> all = Lists.plus(Lists.map(args, Expr::type), result);
        String zone =
                all.stream().anyMatch(KernelCall::isZoned) ? settings.zone().getId() : "-";
        boolean timed = all.stream().anyMatch(type -> type.holdsTimeOfDay() || type.holdsJson());
        String unit = !timed ? "" : width.hasNanos() && result.holdsTimeOfDay() ? ",ns" : ",us";
        StringBuilder description = new StringBuilder(name + " " + zone + unit + " " + typeText(result));
        StringBuilder operands = new StringBuilder();
        for (int i = 0; i < args.size(); i++) {
            SqlType type = args.get(i).type();
            description.append(' ').append(type.kind());
            if (args.get(i) instanceof Expr.Literal literal && literal.value() != null) {
                description
                        .append('=')
                        .append(URLEncoder.encode(KernelEncoding.write(literal.value(), type), StandardCharsets.UTF_8));
            } else {
                operands.append(", ").append(KernelEncoding.send("$" + i, type, width));
            }
        }
        return KernelEncoding.receive(FUNCTION + "('" + description + "'$N" + operands + ")", result, width);
    }

    /** A template as it is run. The key is left out of the text that a plan's fingerprint is made from. */
    static String withScope(String template) {
        return CALL.matcher(template)
                .replaceAll(found -> found.group(1) == null ? "$0" : "$0getvariable('" + SCOPE_VARIABLE + "'), ");
    }

    /** A semi-structured value may hold a timestamp. */
    private static boolean isZoned(SqlType type) {
        return type.is(SqlType.Kind.TIMESTAMP_LTZ) || type.is(SqlType.Kind.TIMESTAMP_TZ) || type.holdsJson();
    }

    private static String typeText(SqlType type) {
        return type.kind() + (type.precision() == 0 ? "" : "," + type.precision() + "," + type.scale());
    }

    private static SqlType readType(String text) {
        List<String> parts = Splitter.on(',').splitToList(text + ",0,0");
        return new SqlType(
                SqlType.Kind.valueOf(parts.get(0)), Integer.parseInt(parts.get(1)), Integer.parseInt(parts.get(2)));
    }
}
