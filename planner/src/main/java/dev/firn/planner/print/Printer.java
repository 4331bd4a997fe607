package dev.firn.planner.print;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Comparison;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Prints a plan as one DuckDB query. The text does not depend on the plan's column ids. */
public final class Printer {
    private final Width width;
    private final Relations relations;
    private final ErrorDetail detail;
    /** The columns of the queries around the one being printed, innermost first. */
    private final Deque<Map<Column, String>> enclosing = new ArrayDeque<>();

    private final Map<Long, String> recursions = new HashMap<>();
    private int aliases;

    private Printer(Width width, Relations relations, ErrorDetail detail) {
        this.detail = detail;
        this.width = width;
        this.relations = relations;
    }

    /** A query whose columns have the given names. */
    public static String print(Plan plan, List<String> names, Width width, Relations relations, ErrorDetail detail) {
        return new Printer(width, relations, detail).select(plan).sql(plan.columns(), names);
    }

    /** Text that changes with what the plan computes, and not with the names of its columns, which only errors show. */
    public static String shape(Plan plan, Relations relations) {
        try {
            return new Printer(Width.WIDE, relations, ErrorDetail.NONE).query(plan);
        } catch (Nanos.Needed finer) {
            return new Printer(Width.WIDE_WITH_NANOS, relations, ErrorDetail.NONE).query(plan);
        }
    }

    private String query(Plan plan) {
        return select(plan).sql(plan.columns(), names(plan.columns().size()));
    }

    private Select select(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan);
        }
        if (plan instanceof Plan.Unary unary) {
            return unary(unary);
        }
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        if (plan instanceof Plan.Values values) {
            return values(values);
        }
        if (plan instanceof Plan.Series series) {
            return aliased("range(" + series.rows() + ")", series.columns(), List.of("range"));
        }
        if (plan instanceof Plan.UnionAll union) {
            return nested(
                    Lists.join(" UNION ALL ", union.inputs(), input -> "(" + query(input) + ")"), union.columns());
        }
        Plan.Recursive loop = (Plan.Recursive) plan;
        String name = "r" + ++aliases;
        recursions.put(loop.id(), name);
        return nested(
                "WITH RECURSIVE " + name + " AS ((" + query(loop.anchor()) + ") UNION ALL (" + query(loop.step())
                        + ")) SELECT * FROM " + name,
                loop.columns());
    }

    private Select scan(Plan.Scan scan) {
        String relation = scan.source() instanceof Source.PreviousRound previous
                ? Objects.requireNonNull(recursions.get(previous.recursion()))
                : relations.sql(scan);
        return aliased(relation, scan.columns(), Lists.map(scan.fields(), Sql::field));
    }

    private Select values(Plan.Values values) {
        ExprPrinter printer = over(Map.of());
        List<List<Expr>> rows = values.rows().isEmpty()
                ? List.of(Lists.map(values.columns(), column -> Expr.Literal.nullOf(column.type())))
                : values.rows();
        List<String> printed =
                Lists.map(rows, row -> row.isEmpty() ? "(1)" : "(" + Lists.join(", ", row, printer::print) + ")");
        List<String> names = Lists.generate(values.columns().size(), i -> "col" + i);
        Select select = aliased("(VALUES " + String.join(", ", printed) + ")", values.columns(), names);
        return values.rows().isEmpty() ? select.where("FALSE") : select;
    }

    private Select unary(Plan.Unary plan) {
        if (plan instanceof Plan.Window window) {
            Optional<Plan> lifted = RangeKeys.lift(window);
            if (lifted.isPresent()) {
                return select(lifted.get());
            }
        }
        Select input = select(plan.input());
        if (plan instanceof Plan.Project project
                && project.assignments().stream().allMatch(a -> input.columns().containsKey(a.value()))) {
            // Renaming copies no work unless one computed column is taken twice.
            if (!input.computed()
                    || Lists.map(project.assignments(), Assignment::value).stream()
                                    .distinct()
                                    .count()
                            == project.assignments().size()) {
                if (input.tail().isEmpty() || !project.assignments().isEmpty()) {
                    return renamed(input, project);
                }
            }
        }
        return over(plan, input.open() ? input : close(input));
    }

    private Select renamed(Select input, Plan.Project project) {
        return input.renaming(assign(Map.of(), project.assignments(), over(input.columns())));
    }

    private Select over(Plan.Unary plan, Select input) {
        ExprPrinter printer = over(input.columns());
        if (plan instanceof Plan.Filter filter) {
            return input.where(printer.print(filter.condition()));
        }
        if (plan instanceof Plan.Project project) {
            return input.computing(assign(Map.of(), project.assignments(), printer), "");
        }
        if (plan instanceof Plan.Window window) {
            return input.computing(assign(input.columns(), window.calls(), printer), "");
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            if (aggregate.columns().isEmpty()) {
                return values(Plan.Values.ONE_ROW);
            }
            Map<Column, String> keys = assign(Map.of(), Lists.map(aggregate.keys(), Assignment::keep), printer);
            String groups = " GROUP BY " + (keys.isEmpty() ? "()" : String.join(", ", keys.values()));
            return input.computing(assign(keys, aggregate.calls(), printer), groups);
        }
        if (plan instanceof Plan.Sort sort) {
            return input.computing(
                    input.columns(),
                    printer.orderBy(sort.order())
                            + (sort.limit() == null ? "" : " LIMIT " + sort.limit())
                            + (sort.offset() == 0 ? "" : " OFFSET " + sort.offset()));
        }
        return unnest((Plan.Unnest) plan, input, printer);
    }

    private Select unnest(Plan.Unnest unnest, Select input, ExprPrinter printer) {
        Column list = Column.fresh("list", SqlType.ARRAY);
        Column element = Column.fresh("element", SqlType.OBJECT);
        Select listed = close(input.computing(with(input.columns(), list, printer.print(unnest.elements())), ""));
        String elements = Objects.requireNonNull(listed.columns().get(list));
        String ordinals = "range(1, len(" + elements + ") + 1)";
        if (unnest.outer()) {
            ordinals = "CASE WHEN len(" + elements + ") > 0 THEN " + ordinals + " ELSE [NULL] END";
        }
        // Lists unnested side by side are padded to the longest.
        Map<Column, String> columns = with(listed.columns(), element, "unnest(" + elements + ")");
        columns.put(unnest.ordinal(), "unnest(" + ordinals + ")");
        columns.remove(list);
        Select expanded = close(listed.computing(columns, ""));
        Map<Column, String> outputs = new LinkedHashMap<>(expanded.columns());
        String struct = outputs.remove(element);
        for (int i = 0; i < unnest.members().size(); i++) {
            outputs.put(unnest.members().get(i), "struct_extract(" + struct + ", 'f" + (i + 1) + "')");
        }
        return expanded.computing(outputs, "");
    }

    private Select join(Plan.Join join) {
        Select left = select(join.left());
        if (!left.open() || (join.kind() == Plan.Join.Kind.FULL && !left.where().isEmpty())) {
            left = close(left);
        }
        boolean lateral = Plans.isCorrelated(join.right(), join.left().columns());
        Select right = within(left.columns(), () -> select(join.right()));
        if (lateral || !right.open() || !right.where().isEmpty() || isJoin(join.right())) {
            right = close(right);
        }
        Map<Column, String> both = new LinkedHashMap<>(left.columns());
        both.putAll(right.columns());
        String from = left.from() + " " + join.kind() + " JOIN " + (lateral ? "LATERAL " : "") + right.from() + " ON "
                + over(both).print(join.condition());
        boolean leftOnly = join.kind() == Plan.Join.Kind.SEMI || join.kind() == Plan.Join.Kind.ANTI;
        return new Select(from, leftOnly ? left.columns() : both, left.where(), "", false, null);
    }

    /** Whether the plan's FROM clause may be a join, which cannot follow JOIN as it stands. */
    private static boolean isJoin(Plan plan) {
        return plan instanceof Plan.Join || (plan instanceof Plan.Project project && isJoin(project.input()));
    }

    private String subquery(Expr.Subquery subquery) {
        if (subquery.kind() == Expr.Subquery.Kind.SCALAR) {
            return "(" + query(subquery.query()) + ")";
        }
        if (subquery.kind() == Expr.Subquery.Kind.EXISTS) {
            return "(EXISTS (" + query(subquery.query()) + "))";
        }
        Optional<String> joined = quantified(subquery);
        if (joined.isPresent()) {
            return joined.get();
        }
        String matches = query(new Plan.Filter(subquery.query(), subquery.test()));
        String unknown = query(new Plan.Filter(subquery.query(), Logic.IS_NULL.of(subquery.test())));
        return "(CASE WHEN EXISTS (" + matches + ") THEN TRUE WHEN EXISTS (" + unknown + ") THEN NULL ELSE FALSE END)";
    }

    /** One comparison of an outer value with an inner one has a form that DuckDB runs as a single join. */
    private Optional<String> quantified(Expr.Subquery subquery) {
        List<Column> inner = subquery.query().columns();
        return Comparison.of(subquery.test())
                .filter(test -> !Exprs.reads(test.left(), inner) && inner.containsAll(Exprs.columns(test.right())))
                .map(test -> {
                    Plan values = new Plan.Project(subquery.query(), List.of(Assignment.fresh("value", test.right())));
                    return "(" + over(Map.of()).print(test.left()) + " "
                            + test.operator().symbol() + " ANY (" + query(values) + "))";
                });
    }

    private ExprPrinter over(Map<Column, String> columns) {
        return new ExprPrinter(
                width,
                detail,
                column -> resolve(columns, column),
                subquery -> within(columns, () -> subquery(subquery)));
    }

    private String resolve(Map<Column, String> columns, Column column) {
        String sql = columns.get(column);
        for (Iterator<Map<Column, String>> outer = enclosing.iterator(); sql == null && outer.hasNext(); ) {
            sql = outer.next().get(column);
        }
        if (sql == null) {
            throw new IllegalStateException("no operator produces " + column);
        }
        return sql;
    }

    private <T> T within(Map<Column, String> columns, Supplier<T> printing) {
        enclosing.push(columns);
        try {
            return printing.get();
        } finally {
            enclosing.pop();
        }
    }

    private Select close(Select select) {
        List<Column> columns = List.copyOf(select.columns().keySet());
        return nested(select.sql(columns, names(columns.size())), columns);
    }

    private Select nested(String query, List<Column> columns) {
        List<String> names = names(columns.size());
        return aliased("(" + query + ")", columns, names).over(query, columns, names);
    }

    private Select aliased(String relation, List<Column> columns, List<String> names) {
        String alias = "t" + ++aliases;
        Map<Column, String> references = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            references.put(columns.get(i), alias + "." + names.get(i));
        }
        return Select.of(relation + " AS " + alias, references);
    }

    private static Map<Column, String> assign(
            Map<Column, String> kept, List<Assignment> assignments, ExprPrinter printer) {
        Map<Column, String> columns = new LinkedHashMap<>(kept);
        assignments.forEach(assignment -> columns.put(assignment.column(), printer.print(assignment.value())));
        return columns;
    }

    private static Map<Column, String> with(Map<Column, String> columns, Column column, String sql) {
        Map<Column, String> more = new LinkedHashMap<>(columns);
        more.put(column, sql);
        return more;
    }

    /** {@code f1}, {@code f2} and so on. */
    public static List<String> names(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(Sql::field).toList();
    }
}
