package dev.firn.planner.function.library;

import com.google.common.base.Splitter;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.value.CanonicalText;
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
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** FLATTEN. DuckDB takes one level of an array, and Java takes objects and recursion. */
final class Flatten {
    /** Rows are separated by character 2 and their fields by character 1. Canonical JSON contains neither. */
    private static final Kernel ROWS = Kernel.strict("FLATTEN", in -> {
        List<String> rows = Walk.of(in.node(0), in.text(1), in.flag(2), in.text(3));
        return rows.isEmpty() ? null : String.join("\2", rows);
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
        Expr elements = call.with(rows)
                .sql(
                        DECODE.formatted(recursive ? ", 'f5': cells[5]" : ""),
                        SqlType.ARRAY,
                        RowForms.strict(in -> decode(in.text(0))));
        if (recursive) {
            members.add(source.copy());
        } else if (!mode.equals("OBJECT")) {
            Expr indexed =
                    call.with(HigherOrderFunctions.elements(source), path).sqlOnly(INDEX, SqlType.ARRAY);
            elements = call.with(source, indexed, elements)
                    .sql(
                            "(CASE WHEN starts_with($0, '[') THEN $1 ELSE $2 END)",
                            SqlType.ARRAY,
                            new OneLevel(call.constantText(1), mode));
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

    private static List<List<@Nullable Object>> decode(String rows) {
        return Lists.map(Splitter.on('\2').splitToList(rows), Flatten::cells);
    }

    private static List<@Nullable Object> cells(String row) {
        List<String> cells = Splitter.on('\1').splitToList(row);
        return Arrays.asList(
                Json.read(cells.get(0)) instanceof String key ? key : null,
                Json.read(cells.get(1)),
                cells.get(2).isEmpty() ? null : new BigDecimal(cells.get(2)),
                cells.get(3),
                cells.get(4));
    }

    /** The Java form of the elements without recursion, which reads only the value and does not parse an array. */
    private record OneLevel(String path, String mode) implements JavaForm {
        @Override
        public <T> List<T> operands(List<T> args) {
            return args.subList(0, 1);
        }

        @Override
        public ColumnVector apply(List<ColumnVector> args, SqlType type, int rows) {
            return RowForms.strict(in -> in.text(0).startsWith("[")
                            ? indexed(CanonicalText.elements(in.text(0)))
                            : Lists.map(Walk.of(in.node(0), path, false, mode), Flatten::cells))
                    .apply(args, type, rows);
        }

        private List<List<@Nullable Object>> indexed(List<String> elements) {
            String undefined = Json.write(Json.UNDEFINED);
            List<List<@Nullable Object>> rows = new ArrayList<>(elements.size());
            for (int i = 0; i < elements.size(); i++) {
                if (!elements.get(i).equals(undefined)) {
                    rows.add(Arrays.asList(null, path + "[" + i + "]", BigDecimal.valueOf(i), elements.get(i)));
                }
            }
            return rows;
        }
    }

    private record Walk(boolean recursive, String mode, List<String> rows) {
        static List<String> of(Object node, String path, boolean recursive, String mode) {
            Walk walk = new Walk(recursive, mode, new ArrayList<>());
            walk.visit(node, path);
            return walk.rows;
        }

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
