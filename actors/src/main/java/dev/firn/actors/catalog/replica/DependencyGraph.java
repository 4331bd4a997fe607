package dev.firn.actors.catalog.replica;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Lookups;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Which tables each dynamic table reads. A query is bound again only when the catalog would now answer one of the binder's
 * look-ups differently. That holds for a query that failed to bind, too.
 */
public final class DependencyGraph {
    /** Keeps a frontier well inside one event. */
    static final int MAX_INPUTS = 500;

    private final QueryResolver resolver;
    private final Map<String, Resolution> resolutions = new ConcurrentHashMap<>();

    /** The outcome of binding a table, and what that depended on. */
    private sealed interface Resolution {
        CatalogObject table();

        Lookups lookups();
    }

    private record Resolved(QueryBinding binding, Lookups lookups) implements Resolution {
        @Override
        public CatalogObject table() {
            return binding.table();
        }
    }

    private record Unresolved(CatalogObject table, Problem problem, Lookups lookups) implements Resolution {}

    public DependencyGraph(QueryResolver resolver) {
        this.resolver = resolver;
    }

    /** The binding, if it has been made already. This alone never blocks. */
    public Optional<QueryBinding> known(CatalogState state, String table) {
        Resolution resolution = state.find(table)
                .flatMap(object -> remembered(state.catalog(), object))
                .orElse(null);
        return resolution instanceof Resolved resolved ? Optional.of(resolved.binding()) : Optional.empty();
    }

    /** Binds a published dynamic table or a draft, or throws why that cannot be done. */
    public QueryBinding bind(CatalogState state, String table) {
        CatalogObject object = state.find(table).orElseThrow(() -> new SqlException(Problems.DROPPED));
        Resolution resolution = remembered(state.catalog(), object).orElseGet(() -> {
            // Every refresh will use the result, so cancelling the statement that happens to ask must not affect it.
            Resolution made = CancelScope.NONE.run(() -> resolution(state.catalog(), object));
            resolutions.put(table, made);
            return made;
        });
        if (resolution instanceof Resolved resolved) {
            return resolved.binding();
        }
        throw new SqlException(((Unresolved) resolution).problem());
    }

    @SuppressWarnings("ReferenceEquality") // Two catalogs can have one version, if one was never committed.
    private Optional<Resolution> remembered(Catalog catalog, CatalogObject table) {
        Resolution last = resolutions.get(table.id());
        if (last == null || !last.table().equals(table)) {
            return Optional.empty();
        }
        if (last instanceof Resolved resolved && resolved.binding().catalog() == catalog) {
            return Optional.of(last);
        }
        if (!last.lookups().holdIn(catalog)) {
            return Optional.empty();
        }
        Resolution current = last instanceof Resolved resolved
                ? new Resolved(resolved.binding().in(catalog), last.lookups())
                : last;
        resolutions.put(table.id(), current);
        return Optional.of(current);
    }

    private Resolution resolution(Catalog catalog, CatalogObject table) {
        Lookups lookups = new Lookups();
        try {
            return new Resolved(resolve(catalog.recording(lookups), table).in(catalog), lookups);
        } catch (SqlException e) {
            return new Unresolved(table, e.problem(), lookups);
        }
    }

    /** The table's binding; none if it does not bind, which its own refresh reports. */
    public Optional<QueryBinding> tryBind(CatalogState state, String table) {
        try {
            return Optional.of(bind(state, table));
        } catch (SqlException unresolved) {
            return Optional.empty();
        }
    }

    /** The inputs that share the table's data timestamp. */
    private Collection<Address<ReadMessage>> inputs(CatalogState state, String table) {
        return tryBind(state, table)
                .map(binding -> Lists.filter(
                        binding.inputs().values(),
                        input -> !binding.boundaries().contains(input.id())))
                .orElse(List.of());
    }

    /** Everything that a refresh of the tables reaches, the nearest first. */
    public Set<Address<ReadMessage>> upstream(CatalogState state, Collection<String> tables) {
        Set<Address<ReadMessage>> found = new LinkedHashSet<>();
        Deque<String> waiting = new ArrayDeque<>(tables);
        while (!waiting.isEmpty()) {
            for (Address<ReadMessage> input : inputs(state, waiting.remove())) {
                if (found.add(input) && input.kind() == Address.Kind.DYNAMIC) {
                    waiting.add(input.id());
                }
            }
        }
        return found;
    }

    /** Forgets the tables that are gone. */
    public void retain(CatalogState state) {
        resolutions.keySet().removeIf(table -> state.find(table).isEmpty());
    }

    /** Throws if, in a catalog that is yet to be committed, one of the tables leads to a cycle. */
    public void refuseCycles(CatalogState state, Collection<CatalogObject> tables) {
        Set<String> cleared = new HashSet<>();
        tables.forEach(table -> visit(state, table, cleared));
    }

    /** Depth first, on a stack of its own, since a chain may be deeper than a thread's. */
    private void visit(CatalogState state, CatalogObject first, Set<String> cleared) {
        record Visit(CatalogObject table, Iterator<String> inputs) {}
        List<Visit> path = new ArrayList<>();
        Set<String> entered = new HashSet<>();
        Consumer<CatalogObject> enter = table -> {
            if (table.kind() != ObjectKind.DYNAMIC_TABLE || cleared.contains(table.id())) {
                return;
            }
            path.add(new Visit(table, inputsOrNone(state, table.id()).iterator()));
            if (!entered.add(table.id())) {
                List<CatalogObject> tables = Lists.map(path, Visit::table);
                throw cycle(state.catalog(), tables.subList(tables.indexOf(table), tables.size()));
            }
        };
        enter.accept(first);
        while (!path.isEmpty()) {
            Visit last = path.get(path.size() - 1);
            if (last.inputs().hasNext()) {
                state.catalog().byId(last.inputs().next()).ifPresent(enter);
            } else {
                cleared.add(path.remove(path.size() - 1).table().id());
            }
        }
    }

    private Set<String> inputsOrNone(CatalogState state, String table) {
        return tryBind(state, table).map(binding -> binding.inputs().keySet()).orElse(Set.of());
    }

    private static SqlException cycle(Catalog catalog, List<CatalogObject> tables) {
        String names = String.join(" reads ", Lists.map(tables, table -> String.join(".", catalog.path(table))));
        return new SqlException(
                ErrorCode.CYCLE,
                "Dynamic tables cannot form a cycle: " + names + ". Let one of them read a base table instead.");
    }

    private QueryBinding resolve(Catalog catalog, CatalogObject table) {
        ResolvedQuery query = resolver.resolve(catalog, table);
        if (query.inputs().size() > MAX_INPUTS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A dynamic table can read at most " + MAX_INPUTS + " tables. Split " + table.name() + " in two.");
        }
        Map<String, Address<ReadMessage>> inputs = new TreeMap<>();
        for (String input : query.inputs()) {
            inputs.put(
                    input,
                    catalog.byId(input)
                            .flatMap(Address::ofTable)
                            .orElseThrow(() -> new SqlException(Problems.DROPPED)));
        }
        Set<String> boundaries = query.inputs().stream()
                .flatMap(input -> catalog.byId(input).stream())
                .filter(input -> input.definition() instanceof DynamicTableDefinition dynamic
                        && (query.boundaries().contains(input.id())
                                || !dynamic.isScheduled()
                                || !((DynamicTableDefinition) table.definition()).isScheduled()
                                || !catalog.accountOf(input).equals(catalog.accountOf(table))))
                .map(CatalogObject::id)
                .collect(Collectors.toSet());
        return new QueryBinding(catalog, table, query, inputs, boundaries);
    }
}
