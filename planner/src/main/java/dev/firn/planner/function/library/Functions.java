package dev.firn.planner.function.library;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds built-in functions by their upper-case names. GROUPING, GENERATOR and IDENTIFIER are the binder's own. */
public final class Functions {
    static final List<FunctionFamily> FAMILIES = List.of(
            NumericFunctions.family(),
            BitFunctions.family(),
            ConditionalFunctions.family(),
            StringFunctions.family(),
            MatchingFunctions.family(),
            RegexFunctions.family(),
            EncodingFunctions.family(),
            HashFunctions.family(),
            ConversionFunctions.family(),
            DatePartFunctions.family(),
            DateArithmeticFunctions.family(),
            DateConstructionFunctions.family(),
            VariantFunctions.family(),
            XmlFunctions.family(),
            ObjectFunctions.family(),
            ArrayFunctions.family(),
            HigherOrderFunctions.family(),
            GeneratingFunctions.family(),
            ContextFunctions.family(),
            AggregateFunctions.family(),
            CollectingAggregates.family(),
            StatisticalAggregates.family(),
            WindowFunctions.family());

    private static final Map<String, FunctionEntry> BY_NAME = FAMILIES.stream()
            .flatMap(family -> family.entries().stream())
            .flatMap(entry -> entry.names().stream().map(name -> Map.entry(name, entry)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** Snowflake's families that Firn lacks: geospatial, vectors, maps, encryption, sketches, search and models. */
    private static final Pattern UNSUPPORTED = Pattern.compile(
            "TO_XML|CURRENT_(CLIENT|IP_ADDRESS|AVAILABLE_ROLES|SECONDARY_ROLES)|INVOKER_\\w+|(ST|H3|VECTOR|MAP|AI|BITMAP|HLL)_\\w+|(TRY_)?TO_GEO\\w+"
                    + "|(TRY_)?(EN|DE)CRYPT(_RAW)?|COMPRESS|DECOMPRESS_\\w+|MINHASH\\w*|APPROX\\w+_(ACCUMULATE|COMBINE|ESTIMATE)|COLLATE|COLLATION|SEARCH|PARSE_IP");

    /** What other databases call some functions, which no spelling would find. */
    private static final Map<String, String> ELSEWHERE = Map.of(
            "NOW",
            "CURRENT_TIMESTAMP",
            "STRING_AGG",
            "LISTAGG",
            "GROUP_CONCAT",
            "LISTAGG",
            "INSTR",
            "POSITION",
            "STRPOS",
            "POSITION",
            "IF",
            "IFF",
            "IIF",
            "IFF",
            "DATE_FORMAT",
            "TO_CHAR",
            "LOG10",
            "LOG",
            "RAND",
            "RANDOM");

    private Functions() {}

    public static Optional<Builtin> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** The whole table. */
    public static List<FunctionEntry> entries() {
        return Lists.flatMap(FAMILIES, FunctionFamily::entries);
    }

    /** Every name, aliases included. */
    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    /** The failure for a name that is no function, with the nearest one that is. */
    public static SqlException unknown(String name) {
        if (UNSUPPORTED.matcher(name).matches()) {
            return new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "Firn does not support the function " + name + ". See docs/functions.md for those it has.");
        }
        if (TableFunctions.exists(name)) {
            return new SqlException(
                    ErrorCode.INVALID_STATEMENT, name + " is a table function. Call it in FROM, after LATERAL.");
        }
        String hint = Optional.ofNullable(ELSEWHERE.get(name))
                .or(() -> Spelling.nearest(name, Lists.concat(names(), TableFunctions.names())))
                .map(near -> " Did you mean " + near + "?")
                .orElse("");
        return new SqlException(ErrorCode.UNKNOWN_FUNCTION, "Unknown function " + name + "." + hint);
    }

    /**
     * Applies a scalar function. Special syntax goes through here: {@code EXTRACT(p FROM x)} is DATE_PART,
     * {@code POSITION(a IN b)} is POSITION, {@code [a, b]} is ARRAY_CONSTRUCT, {@code {'k': v}} is OBJECT_CONSTRUCT, and
     * a bare CURRENT_DATE is a call without arguments.
     */
    public static Expr call(CallContext context, String name, List<Expr> args) {
        return find(name).orElseThrow(() -> unknown(name)).apply(context, Invocation.of(args));
    }
}
