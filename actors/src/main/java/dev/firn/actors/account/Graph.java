package dev.firn.actors.account;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.work.QueryResolver;
import dev.firn.actors.work.ResolvedQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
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

/** Which tables each dynamic table reads. Each is bound again when it is next used after a change that could affect it. */
public final class Graph {
    /** Keeps a frontier well inside one event. */
    static final int MAX_INPUTS = 500;

    private final QueryResolver resolver;
    private final Map<String, Binding> bindings = new ConcurrentHashMap<>();

    public Graph(QueryResolver resolver) {
        this.resolver = resolver;
    }

    /** The binding, if it has been made already. This alone never blocks. */
    public Optional<Binding> known(Account account, String table) {
        return Optional.ofNullable(bindings.get(table))
                .filter(binding -> account.settledAt() <= binding.catalog().version()
                        && binding.catalog().version() <= account.catalog().version())
                .filter(binding -> account.find(table).equals(Optional.of(binding.table())));
    }

    /** Binds a published dynamic table or a draft, or throws why that cannot be done. */
    public Binding bind(Account account, String table) {
        return known(account, table).orElseGet(() -> {
            CatalogObject object = account.find(table).orElseThrow(() -> new SqlException(Problems.DROPPED));
            Binding binding = resolve(account.catalog(), object);
            bindings.put(table, binding);
            return binding;
        });
    }

    /** The table's binding; none if it does not bind, which its own refresh reports. */
    public Optional<Binding> tryBind(Account account, String table) {
        try {
            return Optional.of(bind(account, table));
        } catch (SqlException unresolved) {
            return Optional.empty();
        }
    }

    /** The inputs that share the table's data timestamp. */
    private Collection<Address> inputs(Account account, String table) {
        return tryBind(account, table)
                .map(binding -> Lists.filter(
                        binding.inputs().values(),
                        input -> !binding.boundaries().contains(input.id())))
                .orElse(List.of());
    }

    /** Everything that a refresh of the tables reaches, the nearest first. */
    public Set<Address> upstream(Account account, Collection<String> tables) {
        Set<Address> found = new LinkedHashSet<>();
        Deque<String> waiting = new ArrayDeque<>(tables);
        while (!waiting.isEmpty()) {
            for (Address input : inputs(account, waiting.remove())) {
                if (found.add(input) && input.kind() == Address.Kind.DYNAMIC) {
                    waiting.add(input.id());
                }
            }
        }
        return found;
    }

    /** Forgets the tables that are gone. */
    public void retain(Account account) {
        bindings.keySet().removeIf(table -> account.find(table).isEmpty());
    }

    /** Throws if, in an account that is yet to be committed, one of the tables leads to a cycle. */
    public void refuseCycles(Account committed, Account account, Collection<CatalogObject> tables) {
        Set<String> cleared = new HashSet<>();
        tables.forEach(table -> visit(committed, account, table, cleared));
    }

    /** Depth first, on a stack of its own, since a chain may be deeper than a thread's. */
    private void visit(Account committed, Account account, CatalogObject first, Set<String> cleared) {
        record Visit(CatalogObject table, Iterator<String> inputs) {}
        List<Visit> path = new ArrayList<>();
        Set<String> entered = new HashSet<>();
        Consumer<CatalogObject> enter = table -> {
            if (table.kind() != ObjectKind.DYNAMIC_TABLE || cleared.contains(table.id())) {
                return;
            }
            path.add(new Visit(table, inputsOrNone(committed, account, table).iterator()));
            if (!entered.add(table.id())) {
                List<CatalogObject> tables = Lists.map(path, Visit::table);
                throw cycle(account.catalog(), tables.subList(tables.indexOf(table), tables.size()));
            }
        };
        enter.accept(first);
        while (!path.isEmpty()) {
            Visit last = path.get(path.size() - 1);
            if (last.inputs().hasNext()) {
                account.catalog().byId(last.inputs().next()).ifPresent(enter);
            } else {
                cleared.add(path.remove(path.size() - 1).table().id());
            }
        }
    }

    private Set<String> inputsOrNone(Account committed, Account account, CatalogObject table) {
        // What binds now binds the same way after more tables are added, and is then kept for the next check.
        if (account.settledAt() == committed.settledAt()
                && committed.catalog().byId(table.id()).isPresent()) {
            Optional<Binding> bound = tryBind(committed, table.id());
            if (bound.isPresent()) {
                return bound.get().inputs().keySet();
            }
        }
        try {
            return resolver.resolve(account.catalog(), table).inputs();
        } catch (SqlException unresolved) {
            return Set.of();
        }
    }

    private static SqlException cycle(Catalog catalog, List<CatalogObject> tables) {
        String names = tables.stream()
                .map(table -> String.join(".", catalog.path(table)))
                .collect(Collectors.joining(" reads "));
        return new SqlException(
                ErrorCode.CYCLE,
                "Dynamic tables cannot form a cycle: " + names + ". Let one of them read a base table instead.");
    }

    private Binding resolve(Catalog catalog, CatalogObject table) {
        ResolvedQuery query = resolver.resolve(catalog, table);
        if (query.inputs().size() > MAX_INPUTS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A dynamic table can read at most " + MAX_INPUTS + " tables. Split " + table.name() + " in two.");
        }
        Map<String, Address> inputs = new TreeMap<>();
        for (String input : query.inputs()) {
            inputs.put(
                    input,
                    catalog.byId(input).flatMap(Address::of).orElseThrow(() -> new SqlException(Problems.DROPPED)));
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
        return new Binding(catalog, table, query, inputs, boundaries);
    }
}
