package dev.firn.planner.function.library;

import dev.firn.planner.function.Argument;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The table functions that expand each row of their input: FLATTEN, SPLIT_TO_TABLE and STRTOK_SPLIT_TO_TABLE. */
public final class TableFunctions {
    /**
     * The input joined with the function's rows.
     *
     * @param plan has the input's columns and the function's
     * @param columns the function's own, named as users name them
     */
    public record Expansion(Plan plan, List<Column> columns) {}

    record Definition(
            String name, Signature signature, String description, BiFunction<CallSite, Plan, Expansion> rule) {}

    static final List<Definition> DEFINITIONS = List.of(
            new Definition(
                    "FLATTEN",
                    Signature.parse(
                            "any input, text path = '', boolean outer = FALSE, boolean recursive = FALSE, text mode = 'BOTH'"),
                    "A row for each element or member, with columns SEQ, KEY, PATH, INDEX, VALUE and THIS.",
                    Flatten::expand),
            new Definition(
                    "SPLIT_TO_TABLE",
                    Signature.parse("text s, text separator"),
                    "A row for each piece of SPLIT, with columns SEQ, INDEX and VALUE.",
                    (call, input) -> pieces(call, "SPLIT", input)),
            new Definition(
                    "STRTOK_SPLIT_TO_TABLE",
                    Signature.parse("text s, text delimiters = ' '"),
                    "The same for each token of STRTOK_TO_ARRAY.",
                    (call, input) -> pieces(call, "STRTOK_TO_ARRAY", input)));

    private TableFunctions() {}

    static List<String> names() {
        return Lists.map(DEFINITIONS, Definition::name);
    }

    /** The signature of each, by name. */
    public static Map<String, Signature> signatures() {
        return DEFINITIONS.stream().collect(Collectors.toMap(Definition::name, Definition::signature));
    }

    public static boolean exists(String name) {
        return names().contains(name);
    }

    /** The arguments may read the input, which is {@link Plan.Values#ONE_ROW} when nothing stands to the left. */
    public static Expansion apply(CallContext context, String name, List<Argument> arguments, Plan input) {
        Definition definition =
                Lists.find(DEFINITIONS, known -> known.name.equals(name)).orElseThrow(() -> Functions.unknown(name));
        List<Expr> args = definition.signature.match(name, context.settings(), arguments);
        return definition.rule.apply(new CallSite(name, context, Invocation.of(args), args), input);
    }

    /** Numbers the input's rows. Column pruning removes the window where nobody reads it. */
    static Plan numbered(Plan input, Column sequence) {
        Expr number = Expr.Windowed.rowNumber(List.of(), List.of());
        return new Plan.Window(input, List.of(new Assignment(sequence, number)));
    }

    private static Expansion pieces(CallSite call, String splitter, Plan input) {
        Column sequence = Column.fresh("SEQ", SqlType.COUNT);
        Column index = Column.fresh("INDEX", SqlType.COUNT);
        Column value = Column.fresh("VALUE", SqlType.TEXT);
        Expr elements = call.with(call.call(splitter, call.arg(0), call.arg(1)))
                .sql(
                        "list_transform(json_extract_string($0, '$[*]'), lambda piece: {'f1': piece})",
                        SqlType.ARRAY,
                        RowForms.strict(in -> Lists.map(in.array(0), List::of)));
        return new Expansion(
                new Plan.Unnest(numbered(input, sequence), elements, false, index, List.of(value)),
                List.of(sequence, index, value));
    }
}
