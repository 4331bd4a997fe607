package dev.firn.planner.function.library;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.JsonPath;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** FLATTEN. DuckDB takes one level of an array, and Java takes objects and recursion. */
final class Flatten {
    /** Rows are separated by character 2 and their fields by character 1. Canonical JSON contains neither. */
    private static final Kernel ROWS = Kernel.strict("FLATTEN", in -> {
        Walk walk = new Walk(in.flag(2), in.text(3), new ArrayList<>());
        walk.visit(in.node(0), in.text(1));
        return walk.rows.isEmpty() ? null : String.join("\2", walk.rows);
    });

    private static final String DECODE =
            "list_transform(list_transform(string_split($0, chr(2)), lambda line: string_split(line, chr(1))), lambda cells:"
                    + " {'f1': json_extract_string(cells[1], '$'), 'f2': json_extract_string(cells[2], '$'), 'f3': TRY_CAST(cells[3] AS BIGINT), 'f4': cells[4]%s})";
    private static final String INDEX =
            "list_filter(list_transform($0, lambda element, place: {'f1': CAST(NULL AS VARCHAR), 'f2': $1 || '[' || (place - 1) || ']',"
                    + " 'f3': place - 1, 'f4': element}), lambda item: item.f4 <> " + VariantSql.UNDEFINED + ")";

    private static final int PATH = 2;
    private static final int THIS = 5;

    private Flatten() {}

    static TableFunctions.Expansion expand(CallSite call, Plan input) {
        if (!call.type(0).holdsJson() && !call.is(0, Kind.NULL)) {
            throw call.invalid("the input must be a VARIANT, OBJECT or ARRAY, not " + call.type(0)
                    + ". For JSON text, use PARSE_JSON");
        }
        Expr path = Literals.text(call.constantText(1));
        Expr root = call.constantText(1).isEmpty()
                ? call.cast(call.arg(0), SqlType.VARIANT)
                : call.call("GET_PATH", call.arg(0), path);
        boolean recursive = flag(call, 3);
        String mode = call.choice(4, "BOTH", "OBJECT", "ARRAY");

        Column sequence = Column.fresh("SEQ", SqlType.COUNT);
        Column source = Column.fresh("THIS", SqlType.VARIANT);
        Plan prepared = Plans.extend(TableFunctions.numbered(input, sequence), List.of(new Assignment(source, root)));

        List<Column> members = new ArrayList<>(List.of(
                Column.fresh("KEY", SqlType.TEXT),
                Column.fresh("PATH", SqlType.TEXT),
                Column.fresh("INDEX", SqlType.COUNT),
                Column.fresh("VALUE", SqlType.VARIANT)));
        Expr rows = ROWS.call(call.settings(), SqlType.TEXT, source, path, call.arg(3), Literals.text(mode));
        Expr elements = call.with(rows).sqlOnly(DECODE.formatted(recursive ? ", 'f5': cells[5]" : ""), SqlType.ARRAY);
        if (recursive) {
            members.add(source.copy());
        } else if (!mode.equals("OBJECT")) {
            Expr indexed =
                    call.with(HigherOrderFunctions.elements(source), path).sqlOnly(INDEX, SqlType.ARRAY);
            elements = call.with(source, indexed, elements)
                    .sqlOnly("(CASE WHEN starts_with($0, '[') THEN $1 ELSE $2 END)", SqlType.ARRAY);
        }
        Plan plan = new Plan.Unnest(
                prepared, elements, flag(call, 2), Column.fresh("ordinal", SqlType.COUNT), List.copyOf(members));
        List<Column> columns =
                new ArrayList<>(Lists.concat(List.of(sequence), recursive ? members : Lists.plus(members, source)));
        if (flag(call, 2)) {
            // The row that stands for no elements still has the path and the value that was expanded.
            List<Assignment> padded = List.of(
                    Assignment.fresh("PATH", call.coalesce(columns.get(PATH), path)),
                    Assignment.fresh("THIS", call.coalesce(columns.get(THIS), source)));
            columns.set(PATH, padded.get(0).column());
            columns.set(THIS, padded.get(1).column());
            plan = Plans.extend(plan, padded);
        }
        return new TableFunctions.Expansion(plan, List.copyOf(columns));
    }

    private static boolean flag(CallSite call, int index) {
        if (!call.arg(index).equals(Expr.TRUE) && !call.arg(index).equals(Expr.FALSE)) {
            throw call.invalid("OUTER and RECURSIVE must be TRUE or FALSE");
        }
        return call.arg(index).equals(Expr.TRUE);
    }

    private record Walk(boolean recursive, String mode, List<String> rows) {
        void visit(Object node, String path) {
            String parent = recursive && (node instanceof Map || node instanceof List) ? Json.write(node) : "";
            if (node instanceof Map<?, ?> members && !mode.equals("ARRAY")) {
                members.forEach((key, value) -> add(key, JsonPath.member(path, (String) key), "", value, parent));
            } else if (node instanceof List<?> elements && !mode.equals("OBJECT")) {
                for (int i = 0; i < elements.size(); i++) {
                    if (!elements.get(i).equals(Json.UNDEFINED)) {
                        add(Json.NULL, path + "[" + i + "]", Integer.toString(i), elements.get(i), parent);
                    }
                }
            }
        }

        private void add(Object key, String path, String index, Object value, String parent) {
            CancelScope.current().check();
            rows.add(String.join("\1", Json.write(key), Json.write(path), index, Json.write(value), parent));
            if (recursive) {
                visit(value, path);
            }
        }
    }
}
