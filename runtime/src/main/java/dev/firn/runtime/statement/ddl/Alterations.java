package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Temporaries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** ALTER of any kind of object. */
public final class Alterations {
    private static final Map<Class<?>, String> CLAUSES = Map.of(
            Alter.ClusterBy.class,
            "CLUSTER BY",
            Alter.Recluster.class,
            "RECLUSTER",
            Alter.Search.class,
            "SEARCH OPTIMIZATION",
            Alter.ShareWith.class,
            "ACCOUNTS");

    private Alterations() {}

    static Rows run(Engine engine, QueryExecutor queries, OperationContext context, Alter statement, Kinds kinds) {
        Alter.Action action = statement.action();
        if (action != Alter.Command.VERIFY) {
            context.commit();
        }
        Name name = nameOrCurrent(context, statement);
        if (statement.ifExists() && context.names().find(statement.kind(), name).isEmpty()) {
            return Rows.done();
        }
        // COMMENT ON COLUMN does not say what kind of table it means.
        boolean commentsOnly = action instanceof Alter.AlterColumns columns
                && columns.changes().stream().allMatch(Alter.SetComment.class::isInstance);
        CatalogObject object = commentsOnly
                ? context.names().requireAny(statement.kind(), name)
                : Kinds.named(context, statement.kind(), name);
        KindHandler handler = kinds.of(object.kind());
        if (action instanceof Alter.SetOptions set) {
            configure(context, handler, object, set.options(), List.of());
        } else if (action instanceof Alter.UnsetOptions unset) {
            configure(context, handler, object, List.of(), unset.names());
        } else if (action instanceof Alter.Rename rename) {
            rename(context, object, rename.to());
        } else if (action instanceof Alter.Swap swap) {
            swap(context, object, swap.with());
        } else if (action instanceof Alter.Search search) {
            new SearchOptimization(engine).alter(context, object, statement, search);
        } else if (action instanceof Alter.Advisory advisory) {
            context.notice(advisory.clause() + " has no effect in Firn.");
        } else {
            return handler.alter(context, object, statement);
        }
        return Rows.done();
    }

    /** What an ALTER is about, which for a warehouse or a user may be left out. */
    public static Name nameOrCurrent(OperationContext context, Alter alter) {
        return alter.name() != null
                ? alter.name()
                : Name.of(
                        alter.kind() == ObjectKind.USER
                                ? context.view().user()
                                : context.session().scope().warehouse(),
                        alter.position());
    }

    private static void configure(
            OperationContext context, KindHandler handler, CatalogObject object, List<Option> set, List<Name> unset) {
        CatalogEdits.around(context, object, (catalog, current) -> {
            StatementOptions options =
                    new StatementOptions(context, "ALTER " + object.kind().keyword(), set, unset);
            String comment = options.take("COMMENT")
                    .map(Option::text)
                    .orElse(options.unsets("COMMENT") ? null : current.comment());
            Optional<Option> approval = StoredTexts.of(current).isEmpty() ? Optional.empty() : options.take("APPROVED");
            approval.filter(option -> !option.flag()).ifPresent(option -> {
                throw option.invalid("TRUE");
            });
            CatalogObject chosen = approval.isEmpty()
                    ? current
                    : current.with(current.provenance().chosen(catalog.version() + 1));
            Definition definition = handler.configure(context, chosen, options);
            options.finish();
            return catalog.with(chosen.withComment(comment).with(definition));
        });
    }

    private static void rename(OperationContext context, CatalogObject object, Name to) {
        checkName(object.kind(), to);
        String parent = context.names().parent(object.kind(), to);
        Catalog before = context.catalog();
        CatalogEdits.around(context, object, (catalog, current) -> {
            catalog.find(parent, object.kind(), to.last()).ifPresent(holder -> {
                throw CatalogEdits.taken(before, holder, to.position());
            });
            if (catalog.byId(current.parent()).isPresent()
                    && catalog.byId(parent).isEmpty()) {
                throw new SqlException(ErrorCode.CONFLICT, "What was to hold " + to + " has just been dropped.");
            }
            return moved(catalog, List.of(current.named(parent, to.last())));
        });
        context.session().change(scope -> scope.following(before, context.catalog()));
    }

    private static void swap(OperationContext context, CatalogObject object, Name with) {
        CatalogObject other = context.names().require(object.kind(), with);
        Temporaries temporaries = context.session().temporaries();
        if (temporaries.holds(object.id()) != temporaries.holds(other.id())) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT, "A temporary table swaps only with another one.", with.position());
        }
        CatalogEdits.around(context, object, (catalog, first) -> {
            CatalogObject second = catalog.byId(other.id())
                    .orElseThrow(() -> new SqlException(ErrorCode.CONFLICT, with + " has just been dropped."));
            return moved(
                    catalog,
                    List.of(first.named(second.parent(), second.name()), second.named(first.parent(), first.name())));
        });
    }

    /** Gives objects their new names. Stored queries go on finding bare names in their schema, whatever it is now called. */
    private static Catalog moved(Catalog catalog, List<CatalogObject> renamed) {
        Catalog changed = catalog;
        Map<List<String>, List<String>> paths = new HashMap<>();
        for (CatalogObject object : renamed) {
            changed = changed.with(object);
            if (object.kind() == ObjectKind.SCHEMA || object.kind() == ObjectKind.DATABASE) {
                paths.put(catalog.path(catalog.byId(object.id()).orElseThrow()), catalog.path(object));
            }
        }
        UnaryOperator<StoredQuery> following = query -> paths.entrySet().stream()
                .map(move -> query.moved(move.getKey(), move.getValue()))
                .filter(moved -> !moved.equals(query))
                .findFirst()
                .orElse(query);
        return paths.isEmpty()
                ? changed
                : changed.withEach(
                        catalog.account(),
                        object -> object.with(object.definition().withQueries(following)));
    }

    static void checkName(ObjectKind kind, Name name) {
        if (kind == ObjectKind.SCHEMA && name.last().equals(AccountDefaults.INFORMATION_SCHEMA)) {
            throw new SqlException(
                    ErrorCode.ALREADY_EXISTS, "Every database already has an INFORMATION_SCHEMA.", name.position());
        }
    }

    /** The refusal of an action that the statement's kind of object does not have. */
    public static SqlException notApplicable(Alter statement) {
        Alter.Action action = statement.action();
        String clause = action instanceof Alter.Command command
                ? command.name().replace('_', ' ')
                : CLAUSES.getOrDefault(action.getClass(), "This change of columns");
        return new SqlException(
                ErrorCode.UNSUPPORTED,
                clause + " does not apply to this kind of object in ALTER "
                        + statement.kind().keyword() + ".",
                statement.position());
    }
}
