package dev.firn.planner.catalog;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Something that a role may be allowed to do with an object, named as SQL spells it. */
public record Privilege(String name) {
    public static final Privilege OWNERSHIP = new Privilege("OWNERSHIP");
    public static final Privilege USAGE = new Privilege("USAGE");
    public static final Privilege SELECT = new Privilege("SELECT");
    public static final Privilege INSERT = new Privilege("INSERT");
    public static final Privilege UPDATE = new Privilege("UPDATE");
    public static final Privilege DELETE = new Privilege("DELETE");
    public static final Privilege TRUNCATE = new Privilege("TRUNCATE");
    public static final Privilege REFERENCES = new Privilege("REFERENCES");
    public static final Privilege MONITOR = new Privilege("MONITOR");
    public static final Privilege OPERATE = new Privilege("OPERATE");
    public static final Privilege MODIFY = new Privilege("MODIFY");
    public static final Privilege READ = new Privilege("READ");
    public static final Privilege WRITE = new Privilege("WRITE");

    /** On a database made from a share: all that the share holds. On the account: the views of ACCOUNT_USAGE. */
    public static final Privilege IMPORTED = new Privilege("IMPORTED PRIVILEGES");

    public static final Privilege MANAGE_GRANTS = new Privilege("MANAGE GRANTS");
    public static final Privilege MANAGE_WAREHOUSES = new Privilege("MANAGE WAREHOUSES");
    public static final Privilege MONITOR_USAGE = new Privilege("MONITOR USAGE");
    public static final Privilege MONITOR_EXECUTION = new Privilege("MONITOR EXECUTION");
    public static final Privilege EXECUTE_TASK = new Privilege("EXECUTE TASK");
    public static final Privilege EXECUTE_ALERT = new Privilege("EXECUTE ALERT");
    public static final Privilege EXECUTE_MANAGED_TASK = new Privilege("EXECUTE MANAGED TASK");
    public static final Privilege EXECUTE_MANAGED_ALERT = new Privilege("EXECUTE MANAGED ALERT");
    public static final Privilege IMPORT_SHARE = new Privilege("IMPORT SHARE");

    /** Allows naming a file or folder on the machine that runs Firn, which holds the data of every account. */
    public static final Privilege HOST_FILES = new Privilege("ACCESS HOST FILES");

    /** To see the nodes of the cluster, which all accounts share. */
    public static final Privilege MONITOR_NODES = new Privilege("MONITOR NODES");

    /** The privileges that concern the whole deployment. They count only in its first account. */
    public static final Set<Privilege> OF_DEPLOYMENT = Set.of(HOST_FILES, MONITOR_NODES, create(ObjectKind.ACCOUNT));

    public static Privilege create(ObjectKind kind) {
        return new Privilege("CREATE " + kind.keyword());
    }

    /** What GRANT ALL gives on this kind of object. */
    public static List<Privilege> on(ObjectKind kind) {
        Stream<Privilege> own = switch (kind) {
            case ACCOUNT ->
                Stream.of(
                        MANAGE_GRANTS,
                        MANAGE_WAREHOUSES,
                        MONITOR_USAGE,
                        MONITOR_EXECUTION,
                        EXECUTE_TASK,
                        EXECUTE_ALERT,
                        EXECUTE_MANAGED_TASK,
                        EXECUTE_MANAGED_ALERT,
                        IMPORT_SHARE,
                        IMPORTED,
                        HOST_FILES,
                        MONITOR_NODES);
            case DATABASE, SCHEMA -> Stream.of(USAGE, MODIFY, MONITOR);
            case WAREHOUSE -> Stream.of(USAGE, MODIFY, MONITOR, OPERATE);
            case TABLE -> Stream.of(SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES);
            case VIEW, MATERIALIZED_VIEW -> Stream.of(SELECT, REFERENCES);
            case DYNAMIC_TABLE -> Stream.of(SELECT, MONITOR, OPERATE);
            case STREAM -> Stream.of(SELECT);
            case TASK, ALERT -> Stream.of(MONITOR, OPERATE);
            case STAGE -> Stream.of(USAGE, READ, WRITE);
            case USER -> Stream.of(MONITOR);
            case ROLE, SHARE -> Stream.empty();
            case INTEGRATION, FILE_FORMAT, SEQUENCE, PROCEDURE, FUNCTION -> Stream.of(USAGE);
        };
        Stream<Privilege> creating = Stream.of(ObjectKind.values())
                .filter(held -> held.holder() == kind)
                .map(Privilege::create);
        return Stream.concat(own, creating).toList();
    }

    /** Whether holding this on the object is as good as holding the other. */
    boolean includes(Privilege other, CatalogObject object) {
        if (object.definition() instanceof Definition.Stage stage && !equals(other)) {
            return other.equals(READ) || (other.equals(WRITE) && equals(USAGE) && stage.url() != null);
        }
        return equals(other) || (equals(OPERATE) && other.equals(MONITOR));
    }

    @Override
    public String toString() {
        return name;
    }
}
