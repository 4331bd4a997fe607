package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.consent.OwnershipTransfer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One CREATE ... CLONE: new objects with the definitions of the old, and tables that share their files. */
final class Cloning {
    private static final Set<ObjectKind> KINDS = Set.of(
            ObjectKind.DATABASE,
            ObjectKind.SCHEMA,
            ObjectKind.TABLE,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.STAGE,
            ObjectKind.FILE_FORMAT);

    private final Engine engine;
    private final OperationContext context;
    private final Creation creation;
    private final Name name;
    private final SharedRows rows;
    private final OwnershipTransfer transfer;

    /**
     * The rights of the role that will own the clone. Secondary roles do not count, since other users may lack them.
     */
    private final Rights rights;

    /** The source of each new table. */
    private final Map<CatalogObject, CatalogObject> tables = new LinkedHashMap<>();

    private final Map<String, String> ids = new HashMap<>();
    private final List<String> leftOut = new ArrayList<>();
    /** Clones get creation times in the order of their sources, because GET_DDL sorts by that time. */
    private long createdOn;

    private UnaryOperator<StoredQuery> relocation = UnaryOperator.identity();

    Cloning(Engine engine, QueryExecutor queries, OperationContext context, Creation creation, Create.Clone clone) {
        this.engine = engine;
        this.context = context;
        this.creation = creation;
        name = clone.source().name();
        createdOn = context.startedAt();
        rights = creation.seenByOwner(context.view().lasting()).rights();
        transfer = new OwnershipTransfer(context.view().lasting(), context.role());
        rows = new SharedRows(engine, queries, context, clone.source().travel());
    }

    Definition define(KindHandler handler) {
        CatalogObject source = source(creation.statement().kind());
        creation.inherit(source);
        if (isContainer(source)) {
            List<String> from = context.catalog().path(source);
            List<String> to = context.catalog().path(creation.object(source.definition()));
            relocation = query -> query.moved(from, to);
        }
        Definition copy = copy(source, creation.id());
        if (copy instanceof DynamicTableDefinition table && creation.statement().kind() == ObjectKind.TABLE) {
            copy = new Definition.Table(
                    table.fields(), table.lastFieldId(), table.clusterBy(), table.retention(), StoredOptions.NONE);
        }
        Definition definition = handler.configure(context, creation.object(withLifetime(copy)), creation.options());
        creation.options().finish();
        if (definition instanceof Definition.Stored) {
            tables.put(creation.draft(definition), source);
        } else {
            tables.keySet().forEach(creation::draftPart);
        }
        rows.cloneInto(tables);
        if (tables.keySet().stream().anyMatch(table -> table.kind() == ObjectKind.DYNAMIC_TABLE)) {
            creation.remark("A cloned dynamic table is suspended until ALTER DYNAMIC TABLE ... RESUME.");
        }
        if (!leftOut.isEmpty()) {
            context.notice("Not cloned: " + String.join(", ", leftOut) + ".");
        }
        return definition;
    }

    private CatalogObject source(ObjectKind kind) {
        if (!KINDS.contains(kind) || creation.statement().mode() == Create.Mode.OR_ALTER) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    (KINDS.contains(kind) ? "CREATE OR ALTER" : "CREATE " + kind.keyword())
                            + " ... CLONE is not supported.",
                    name.position());
        }
        CatalogObject source = kind == ObjectKind.TABLE
                ? SharedRows.source(context, name)
                : context.names().require(kind, name);
        SharedRows.refuseShared(context, source, name);
        if (kind == ObjectKind.DYNAMIC_TABLE) {
            context.names().check(Privilege.SELECT, source, name.position());
            context.names().check(Privilege.MONITOR, source, name.position());
        } else if (kind != ObjectKind.TABLE) {
            context.names()
                    .check(kind == ObjectKind.STAGE ? Privilege.OWNERSHIP : Privilege.USAGE, source, name.position());
        }
        if (!rows.existed(source)) {
            throw new SqlException(
                    ErrorCode.HISTORY_EXPIRED,
                    "Time travel data is not available for " + name + ": the point is before it was created.",
                    name.position());
        }
        if (!isCloned(source)) {
            throw new SqlException(ErrorCode.UNSUPPORTED, "An internal stage cannot be cloned.", name.position());
        }
        return source;
    }

    private static boolean isContainer(CatalogObject object) {
        return object.kind() == ObjectKind.DATABASE || object.kind() == ObjectKind.SCHEMA;
    }

    /** A stream's offset counts the versions of the old table, and an internal stage's files are its own. */
    private static boolean isCloned(CatalogObject object) {
        return !(object.definition() instanceof Definition.Stream
                || (object.definition() instanceof Definition.Stage stage && stage.url() == null));
    }

    /** The definition of the source's clone. What the source holds becomes parts of the creation. */
    private Definition copy(CatalogObject source, String id) {
        Definition definition = source.definition().withQueries(relocation);
        if (isContainer(source)) {
            context.view().lasting().children(source.id()).stream()
                    .filter(rows::existed)
                    .sorted(Comparator.comparingLong(CatalogObject::createdOn))
                    .forEach(child -> copyChild(child, id));
        } else if (definition instanceof Definition.Table table) {
            List<Field> fields = Lists.map(table.fields(), field -> withOwnSequence(field, id));
            return new Definition.Table(
                    fields,
                    table.lastFieldId(),
                    table.clusterBy(),
                    table.retention(),
                    table.options().without(OptionKey.PREDECESSORS));
        } else if (definition instanceof DynamicTableDefinition table) {
            return table.withOptions(table.options().with(OptionKey.CLONE, true));
        } else if (definition instanceof TaskDefinition task) {
            StoredOptions options = task.options()
                    .with(
                            OptionKey.FINALIZE,
                            task.options()
                                    .get(OptionKey.FINALIZE)
                                    .map(this::idOfClone)
                                    .orElse(null));
            return new TaskDefinition(
                    task.alert(),
                    task.body(),
                    task.condition(),
                    Lists.map(task.after(), this::idOfClone),
                    options,
                    TaskDefinition.State.NEW);
        } else if (definition instanceof Definition.Sequence sequence) {
            long taken = engine.node().tables().takeFromSequence(source.id(), 0);
            return new Definition.Sequence(sequence.start() + taken * sequence.increment(), sequence.increment());
        }
        return definition;
    }

    /**
     * The clone keeps its owner if the cloning role could have given it to that owner. Otherwise the cloning role
     * becomes the owner, because it controls the names around the clone and could make another owner's SQL run
     * anything. SQL that changes owner this way loses its grants, so that its author cannot use it to act as the role.
     */
    private void copyChild(CatalogObject child, String parent) {
        boolean keepsOwner = rights.allows(Privilege.OWNERSHIP, child) || rights.allows(Privilege.MANAGE_GRANTS);
        if (!isCloned(child) || !(keepsOwner || mayCopy(child))) {
            leftOut.add(context.names().qualified(child));
            return;
        }
        String id = idOfClone(child.id());
        CatalogObject clone = new CatalogObject(
                id,
                parent,
                child.name(),
                createdOn++,
                keepsOwner ? child.owner() : context.role(),
                child.comment(),
                copy(child, id),
                keepsOwner || !runsAsOwner(child.definition()) ? grantsToRoles(context, child) : List.of(),
                (keepsOwner ? child.provenance() : transfer.provenanceOfCopy(child)).takenFrom(null));
        creation.addWhole(clone);
        if (clone.definition() instanceof Definition.Stored) {
            tables.put(clone, child);
        }
    }

    /** Whether the role can already read all that owning a copy would show it. */
    private boolean mayCopy(CatalogObject object) {
        Privilege needed = object.kind().namespace() == ObjectKind.TABLE
                ? Privilege.SELECT
                : object.kind() == ObjectKind.STAGE ? Privilege.OWNERSHIP : Privilege.USAGE;
        return rights.allows(needed, object) && rights.showsDefinition(object);
    }

    private static boolean runsAsOwner(Definition definition) {
        return definition instanceof Definition.Table table
                ? table.fields().stream().anyMatch(field -> field.defaultSql() != null)
                : !(definition instanceof Definition.Schema
                        || definition instanceof Definition.Sequence
                        || definition instanceof Definition.FileFormat);
    }

    private String idOfClone(String source) {
        return ids.computeIfAbsent(source, id -> CatalogObject.newId());
    }

    static List<Grant> grantsToRoles(OperationContext context, CatalogObject source) {
        return Lists.filter(
                source.grants(),
                grant -> context.catalog()
                        .byId(grant.grantee())
                        .filter(to -> to.kind() == ObjectKind.ROLE)
                        .isPresent());
    }

    private Field withOwnSequence(Field field, String table) {
        CatalogObject sequence = Optional.ofNullable(field.sequence())
                .flatMap(context.catalog()::byId)
                .orElse(null);
        if (sequence == null) {
            return field;
        }
        String id = CatalogObject.newId();
        creation.addPart(new CatalogObject(
                id, table, sequence.name(), context.startedAt(), sequence.owner(), null, copy(sequence, id)));
        return new Field(
                field.id(), field.name(), field.type(), field.nullable(), field.defaultSql(), id, field.comment());
    }

    /** A clone is transient if its source is, or if the statement or its schema says so. */
    private Definition withLifetime(Definition copy) {
        if (!creation.inheritedOptions().has(OptionKey.TRANSIENT)) {
            return copy;
        }
        StoredOptions options = creation.object(copy).storageOptions().with(OptionKey.TRANSIENT, true);
        if (copy instanceof Definition.Stored table) {
            return table.withOptions(options);
        } else if (copy instanceof Definition.Schema) {
            return new Definition.Schema(options);
        }
        return copy instanceof Definition.Database ? new Definition.Database(options) : copy;
    }
}
