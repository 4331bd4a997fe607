package dev.firn.planner.delta;

import com.google.common.hash.Hashing;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.change.Rule;
import dev.firn.planner.change.Steps;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Printer;
import dev.firn.planner.rewrite.ColumnPruning;
import dev.firn.planner.rewrite.Rewrites;
import dev.firn.planner.type.Field;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A dynamic table's query, ready to be recomputed or maintained. Immutable, so one can serve every refresh. */
public final class MaintainedQuery {
    /** Raise it when a rule changes what it stores in a way that its printed SQL does not show. */
    private static final int RULES_REVISION = 1;

    /** Rows whose columns include the outputs, the hidden ones of {@link ClockedColumns} and, if there is one, the key that tells them apart. */
    public record Result(Plan rows, List<Column> outputs, Optional<List<Column>> key) {}

    private final Plan query;
    private final ZoneId zone;
    private final ClockedColumns clocked;
    private final Plan normalized;
    private final ClockUse clock;
    private final boolean isVolatile;
    private final Optional<Obstacle> obstacle;
    private final Optional<Rule> plain;
    private final Optional<Rule> incremental;
    private final String fingerprint;

    private MaintainedQuery(Plan bound, ZoneId zone) {
        query = bound.columns().stream().distinct().count() == bound.columns().size()
                ? bound
                : Plans.rename(bound, Lists.map(bound.columns(), Column::copy));
        this.zone = zone;
        Plan used = ColumnPruning.keep(query, query.columns());
        List<Plan> operators = Plans.operators(used);
        List<Expr> nodes = Lists.flatMap(Plans.allExpressions(used), Exprs::nodes);
        Optional<Obstacle> volatileCall = nodes.stream()
                .flatMap(node ->
                        node instanceof Expr.Call call && call.operation().isVolatile()
                                ? Stream.of(call.operation().name())
                                : Stream.empty())
                .findFirst()
                .map(Obstacle::volatileFunction);
        isVolatile = volatileCall.isPresent();
        Optional<Obstacle> recursion = RecursiveForms.obstacle(used);
        // Rewrites copy and move parts of a plan, which would change how often a volatile call runs.
        clocked = recursion.isPresent() || volatileCall.isPresent()
                ? ClockedColumns.none(used)
                : ClockedColumns.liftedFrom(Rewrites.normalize(used));
        normalized = clocked.stored();
        clock = new ClockUse(normalized);
        obstacle = recursion
                .or(() -> volatileCall)
                .or(() -> clock.stampsRows() ? Optional.of(Obstacle.STAMP) : Optional.empty());
        boolean repeats = nodes.stream().anyMatch(Expr.Subquery.class::isInstance)
                || operators.stream()
                        .anyMatch(operator -> operator instanceof Plan.Recursive
                                || !Plans.outerColumns(operator).isEmpty());
        plain = recursion.isPresent() || (volatileCall.isPresent() && repeats)
                ? Optional.empty()
                : Optional.of(RuleBuilder.plain(normalized));
        incremental = obstacle.isPresent() ? Optional.empty() : Optional.of(RuleBuilder.incremental(normalized));
        fingerprint = digest();
    }

    /** The zone is that of the query's settings, in which CURRENT_DATE changes. */
    public static MaintainedQuery of(Plan bound, ZoneId zone) {
        return new MaintainedQuery(bound, zone);
    }

    public List<Column> columns() {
        return query.columns();
    }

    /** As it was bound. */
    public Plan plan() {
        return query;
    }

    /** The stored tables that it reads. */
    public List<Source.Table> inputs() {
        return Plans.tables(query);
    }

    public Optional<Obstacle> obstacle() {
        return obstacle;
    }

    /** Changes with any input, used column, expression or rule that stored rows depend on. */
    public String fingerprint() {
        return fingerprint;
    }

    /** Identifies what a table's stored rows were computed for. When it changes, the next refresh reinitializes. */
    public String fingerprint(List<Field> fields, RefreshMode mode) {
        return fingerprint
                + (isMaintained(mode) ? "-i-" : "-f-")
                + Integer.toHexString(Lists.map(fields, Field::id).hashCode());
    }

    /** Whether a table with this query and refresh mode is refreshed incrementally. */
    public boolean isMaintained(RefreshMode mode) {
        return mode != RefreshMode.FULL && obstacle.isEmpty();
    }

    /** Whether it calls a function such as RANDOM. */
    public boolean isVolatile() {
        return isVolatile;
    }

    public boolean readsClock() {
        return rulesReadClock() || clocked.any();
    }

    /** Whether it does anywhere but in its {@link #clocked} columns. */
    public boolean rulesReadClock() {
        return clock.any();
    }

    /** Whether the instant of a refresh shows in its rows. */
    public boolean stampsRows() {
        return clock.stampsRows() || clocked.any();
    }

    /** The outputs that the rules leave to readers. */
    public ClockedColumns clocked() {
        return clocked;
    }

    /** Whether a refresh has work to do between two data timestamps though no input moved. */
    public boolean clockMoved(Instant before, Instant after) {
        return clock.moved(before, after, zone);
    }

    /** Why the passing of time calls for a recompute, if it does. */
    public Optional<String> clockRecomputeReason(Instant before, Instant after) {
        return clock.recomputeReason(before, after, zone);
    }

    /** The result computed from the inputs alone, with no hidden state. */
    public Result recompute() {
        return plain.map(rule -> result(rule, fold(rule, (each, rows) -> rows)))
                .orElseGet(() -> new Result(normalized, columns(), Optional.empty()));
    }

    /** The result, after writing every hidden table afresh. There must be no obstacle. */
    public Result rebuild(Steps steps) {
        Rule root = incremental.orElseThrow();
        return result(
                root,
                fold(
                        root,
                        (rule, rows) -> rule.state()
                                .map(table -> table.rebuild(steps, rows))
                                .orElse(rows)));
    }

    /** The rule that gives the result's change. There must be no obstacle. */
    public Rule root() {
        return incremental.orElseThrow();
    }

    /** The columns that VERIFY can compare; none if a volatile function decides which rows there are. */
    public Optional<List<Column>> steadyColumns(boolean instantKnown) {
        return new Volatility(clocked.completed(normalized), instantKnown).steady(columns());
    }

    private Result result(Rule root, Plan rows) {
        return new Result(clocked.completed(rows), columns(), Optional.of(root.key()));
    }

    private static Plan fold(Rule root, BiFunction<Rule, Plan, Plan> finish) {
        return fold(root, finish, new IdentityHashMap<>());
    }

    private static Plan fold(Rule rule, BiFunction<Rule, Plan, Plan> finish, Map<Rule, Plan> done) {
        Plan rows = done.get(rule);
        if (rows == null) {
            rows = Plans.select(
                    finish.apply(rule, rule.over(Lists.map(rule.inputs(), input -> fold(input, finish, done)))),
                    rule.columns());
            done.put(rule, rows);
        }
        return rows;
    }

    private String digest() {
        StringBuilder text = new StringBuilder(RULES_REVISION + " " + zone);
        Consumer<Plan> describe =
                plan -> text.append(Printer.shape(Plans.at(plan, Instant.EPOCH), MaintainedQuery::signature))
                        .append(Lists.map(plan.columns(), Column::type));
        Optional<Rule> root = incremental.or(() -> plain);
        describe.accept(root.map(rule -> Plans.select(
                        clocked.completed(fold(
                                rule,
                                (each, rows) -> each.state()
                                        .<Plan>map(table -> {
                                            describe.accept(Plans.select(rows, table.columns()));
                                            return table.scan(new Source.Scratch("part" + table.part()));
                                        })
                                        .orElse(rows))),
                        Lists.union(Lists.concat(columns(), clocked.hidden()), rule.key())))
                .orElse(normalized));
        return Hashing.sha256()
                .hashString(text, StandardCharsets.UTF_8)
                .toString()
                .substring(0, 32);
    }

    private static String signature(Plan.Scan scan) {
        return (scan.source() instanceof Source.Table table
                        ? table.id()
                        : scan.source().toString())
                + Lists.map(scan.columns(), Column::type);
    }
}
