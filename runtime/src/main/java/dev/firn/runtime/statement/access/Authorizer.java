package dev.firn.runtime.statement.access;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Procedural;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.Alterations;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What each statement needs, checked before its handler runs. What a query reads is checked as it is bound, and a name
 * that leads nowhere is left for the handler to report.
 *
 * <p>It is closed by default. A statement or a SHOW that has no rule here is for the ACCOUNTADMIN of the first account
 * alone, and an ALTER that has none is for the object's owner.
 */
public record Authorizer(Engine engine) {
    /**
     * Statements that need no check here: they affect only the session, run other statements that are checked in turn,
     * or check privileges themselves.
     */
    private static final List<Class<?>> OPEN_STATEMENTS = List.of(
            Statement.Select.class,
            Statement.Describe.class,
            Statement.Transaction.class,
            Statement.SetVariables.class,
            Statement.UnsetVariables.class,
            Statement.AlterSession.class,
            Statement.UseRole.class,
            Statement.Chain.class,
            Procedural.class,
            Transfer.ListFiles.class,
            Access.class);

    /** The SHOW statements that any role may run, besides those that list a kind of object. */
    private static final Set<String> OPEN_LISTINGS = Set.of(
            "VARIABLES",
            "PARAMETERS",
            "COLUMNS",
            "PRIMARY KEYS",
            "UNIQUE KEYS",
            "IMPORTED KEYS",
            "EXPORTED KEYS",
            "OBJECTS",
            "USER FUNCTIONS",
            "USER PROCEDURES");

    private static final Set<String> WAREHOUSE_OPTIONS = Set.of("WAREHOUSE", "INITIALIZATION_WAREHOUSE");

    /** The options of a dynamic table that OPERATE may change. */
    private static final Set<String> SCHEDULE_OPTIONS =
            Set.of("TARGET_LAG", "LAG", "SCHEDULER", "WAREHOUSE", "INITIALIZATION_WAREHOUSE");

    public void authorize(OperationContext context, Statement statement) {
        if (statement instanceof Create create) {
            create(context, create);
        } else if (statement instanceof Alter alter) {
            alter(context, alter);
        } else if (statement instanceof Statement.Drop drop) {
            context.names().find(drop.kind(), drop.name()).ifPresent(object -> own(context, object, drop.name()));
        } else if (statement instanceof Statement.Undrop undrop) {
            createIn(context, context.names().parent(undrop.kind(), undrop.name()), undrop.kind(), undrop.name());
        } else if (statement instanceof Dml dml) {
            privileges(dml).forEach(privilege -> need(context, privilege, ObjectKind.TABLE, dml.table()));
        } else if (statement instanceof MultiTableInsert insert) {
            for (MultiTableInsert.Into into : insert.targets()) {
                toInsert(insert.overwrite())
                        .forEach(privilege -> need(context, privilege, ObjectKind.TABLE, into.table()));
            }
        } else if (statement instanceof Statement.Use use) {
            need(context, Privilege.USAGE, use.kind(), use.name());
        } else if (statement instanceof Statement.Refresh refresh) {
            refresh.names().forEach(name -> refresh(context, name));
        } else if (statement instanceof Statement.ExecuteTask execute) {
            // The task may build statements from its CONFIG.
            need(
                    context,
                    execute.config() == null ? Privilege.OPERATE : Privilege.OWNERSHIP,
                    execute.kind(),
                    execute.name());
        } else if (statement instanceof Statement.Explain explain) {
            authorize(context, explain.statement());
        } else if (statement instanceof Statement.ExplainDynamicTable explain) {
            need(context, Privilege.MONITOR, ObjectKind.DYNAMIC_TABLE, explain.name());
        } else if (statement instanceof Statement.Show show) {
            show(context, show);
        } else if (statement instanceof Transfer.CopyIntoTable copy) {
            need(context, Privilege.INSERT, ObjectKind.TABLE, copy.table());
            if (Option.find(copy.options(), "PURGE").filter(Option::flag).isPresent()) {
                write(context, copy.from());
            }
        } else if (statement instanceof Transfer.CopyIntoLocation copy) {
            write(context, copy.into());
        } else if (statement instanceof Transfer.Remove remove) {
            write(context, remove.location());
        } else if (statement instanceof Transfer.Put put) {
            write(context, put.into());
            // On a server the files come from the client.
            if (!engine.localFiles().confined()) {
                context.view().checkHostFiles(put.into().position());
            }
        } else if (OPEN_STATEMENTS.stream().noneMatch(open -> open.isInstance(statement))) {
            administer(context, "This statement");
        }
    }

    private static void administer(OperationContext context, String what) {
        if (!context.catalog().rights().administersDeployment()) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "Insufficient privileges. " + what + " is for the role " + Roles.ACCOUNTADMIN
                            + " of the deployment's first account.");
        }
    }

    private static void need(OperationContext context, Privilege privilege, ObjectKind kind, Name name) {
        context.names().find(kind, name).ifPresent(object -> context.names().check(privilege, object, name.position()));
    }

    private void refresh(OperationContext context, Name name) {
        need(context, Privilege.OPERATE, ObjectKind.DYNAMIC_TABLE, name);
        context.names()
                .find(ObjectKind.DYNAMIC_TABLE, name)
                .filter(table -> table.kind() == ObjectKind.DYNAMIC_TABLE)
                .ifPresent(table -> UpstreamPrivileges.checkReached(engine.node(), context, table, name.position()));
    }

    private static void show(OperationContext context, Statement.Show show) {
        if (show.what().equals("NODES")) {
            Names.check(context.catalog(), Privilege.MONITOR_NODES, show.position());
        } else if (!OPEN_LISTINGS.contains(show.what())
                && ObjectKind.ofPlural(show.what()).isEmpty()) {
            administer(context, "SHOW " + show.what());
        }
    }

    private static List<Privilege> toInsert(boolean overwrite) {
        return overwrite ? List.of(Privilege.INSERT, Privilege.DELETE) : List.of(Privilege.INSERT);
    }

    private static List<Privilege> privileges(Dml dml) {
        if (dml instanceof Dml.Insert insert) {
            return toInsert(insert.overwrite());
        } else if (dml instanceof Dml.Merge merge) {
            return Lists.map(
                    merge.clauses(),
                    when -> when instanceof Dml.WhenInsert
                            ? Privilege.INSERT
                            : when instanceof Dml.WhenUpdate ? Privilege.UPDATE : Privilege.DELETE);
        }
        return List.of(
                dml instanceof Dml.Update
                        ? Privilege.UPDATE
                        : dml instanceof Dml.Delete ? Privilege.DELETE : Privilege.TRUNCATE);
    }

    /** Reading is checked wherever a location is opened. */
    private static void write(OperationContext context, Location location) {
        if (location.kind() == Location.Kind.STAGE) {
            need(context, Privilege.WRITE, ObjectKind.STAGE, Objects.requireNonNull(location.name()));
        }
    }

    private static void create(OperationContext context, Create create) {
        Name name = create.name();
        String parent = context.names().parent(create.kind(), name);
        if (create.lifetime() == Create.Lifetime.TEMPORARY) {
            CatalogObject schema = container(context, parent);
            // No role has CREATE in another account's schema, so this refuses with the usual words.
            boolean foreign = context.catalog().rights().isForeign(schema);
            context.names().check(foreign ? Privilege.create(create.kind()) : Privilege.USAGE, schema, name.position());
        } else {
            createIn(context, parent, create.kind(), name);
            if (create.mode() == Create.Mode.OR_REPLACE || create.mode() == Create.Mode.OR_ALTER) {
                context.names().find(create.kind(), name).ifPresent(object -> own(context, object, name));
            }
        }
        if (create.body() instanceof Create.TableLike like) {
            need(context, Privilege.SELECT, ObjectKind.TABLE, like.source());
        }
        options(context, create.options());
    }

    /** Only the primary role counts for CREATE. */
    private static void createIn(OperationContext context, String parent, ObjectKind kind, Name name) {
        Catalog primary = context.session().identity().withSecondaryRoles(false).view(context.catalog());
        CatalogObject container = container(context, parent);
        if (container.kind() != ObjectKind.ACCOUNT) {
            Names.check(primary, Privilege.USAGE, container, name.position());
        }
        Names.check(primary, Privilege.create(kind), container, name.position());
    }

    private static CatalogObject container(OperationContext context, String id) {
        return context.catalog()
                .byId(id.equals(Catalog.DEPLOYMENT) ? context.catalog().account() : id)
                .orElseThrow();
    }

    private static void options(OperationContext context, List<Option> options) {
        for (Option option : options) {
            if (WAREHOUSE_OPTIONS.contains(option.name())) {
                Stream.of(option.text(), option.keyword())
                        .flatMap(name -> context.catalog().find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, name).stream())
                        .findFirst()
                        .ifPresent(warehouse -> context.names().check(Privilege.USAGE, warehouse, option.position()));
            } else if (option.name().equals("URL")) {
                context.view().checkHostFiles(option.position());
            }
        }
    }

    private static void alter(OperationContext context, Alter alter) {
        Name name = Alterations.nameOrCurrent(context, alter);
        Optional<CatalogObject> found = context.names().find(alter.kind(), name);
        if (found.isEmpty()) {
            return;
        }
        CatalogObject object = found.get();
        Alter.Action action = alter.action();
        Optional<Privilege> lesser = lesserPrivilege(object, action);
        if (lesser.isPresent()) {
            context.names().check(lesser.get(), object, name.position());
        } else if (!isOwnChoice(context, object, action)) {
            own(context, object, name);
        }
        if (action instanceof Alter.SetOptions set) {
            options(context, set.options());
        } else if (action instanceof Alter.Rename rename) {
            if (object.kind() == ObjectKind.ACCOUNT) {
                AccountKind.checkName(rename.to());
            }
            move(context, object, context.names().parent(object.kind(), rename.to()), rename.to());
        } else if (action instanceof Alter.Swap swap) {
            context.names().find(object.kind(), swap.with()).ifPresent(other -> {
                own(context, other, swap.with());
                move(context, object, other.parent(), swap.with());
                move(context, other, object.parent(), name);
            });
        }
    }

    private static void move(OperationContext context, CatalogObject object, String parent, Name name) {
        if (!parent.equals(object.parent())) {
            createIn(context, parent, object.kind(), name);
        }
    }

    /** The privilege that is enough for this ALTER, if it does not need ownership. */
    private static Optional<Privilege> lesserPrivilege(CatalogObject object, Alter.Action action) {
        List<Privilege> grantable = Privilege.on(object.kind());
        List<String> options = optionNames(action);
        if (action instanceof Alter.Command) {
            return Optional.of(Privilege.OPERATE).filter(grantable::contains);
        } else if (options.isEmpty()
                || Shares.isImported(object)
                || options.contains(OptionKey.MANAGED_ACCESS.name())) {
            return Optional.empty();
        }
        return object.kind() == ObjectKind.DYNAMIC_TABLE && SCHEDULE_OPTIONS.containsAll(options)
                ? Optional.of(Privilege.OPERATE)
                : Optional.of(Privilege.MODIFY).filter(grantable::contains);
    }

    private static boolean isOwnChoice(OperationContext context, CatalogObject object, Alter.Action action) {
        List<String> options = optionNames(action);
        return context.session().identity().userIn(context.catalog()).equals(Optional.of(object))
                && !options.isEmpty()
                && UserKind.OWN_CHOICES.containsAll(options);
    }

    private static List<String> optionNames(Alter.Action action) {
        if (action instanceof Alter.SetOptions set) {
            return Lists.map(set.options(), Option::name);
        }
        return action instanceof Alter.UnsetOptions unset ? Lists.map(unset.names(), Name::last) : List.of();
    }

    private static void own(OperationContext context, CatalogObject object, Name name) {
        if (Roles.isSystem(object) || object.id().equals(Catalog.ACCOUNT)) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    name + " is built in, and cannot be changed or dropped.",
                    name.position());
        } else if (object.kind() == ObjectKind.ACCOUNT) {
            createIn(context, Catalog.DEPLOYMENT, ObjectKind.ACCOUNT, name);
        } else {
            context.names().check(Privilege.OWNERSHIP, object, name.position());
        }
    }
}
