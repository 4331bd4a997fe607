package dev.firn.planner.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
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

    /** To name a file or folder of the machine that Firn runs on, where every account's data lies. */
    public static final Privilege HOST_FILES = new Privilege("ACCESS HOST FILES");

    /** To see the nodes of the cluster, which all accounts share. */
    public static final Privilege MONITOR_NODES = new Privilege("MONITOR NODES");

    /** Those of the whole deployment, which count only in its first account. */
    public static final Set<Privilege> OF_DEPLOYMENT = Set.of(HOST_FILES, MONITOR_NODES, create(ObjectKind.ACCOUNT));

    /** By the kind's keyword, less OWNERSHIP and the CREATE of each kind that it holds. */
    private static final Map<String, String> BY_KIND = Map.ofEntries(
            Map.entry(
                    "ACCOUNT",
                    "MANAGE GRANTS, MANAGE WAREHOUSES, MONITOR USAGE, MONITOR EXECUTION, EXECUTE TASK, EXECUTE ALERT,"
                            + " EXECUTE MANAGED TASK, EXECUTE MANAGED ALERT,"
                            + " IMPORT SHARE, IMPORTED PRIVILEGES, ACCESS HOST FILES, MONITOR NODES"),
            Map.entry("DATABASE", "USAGE, MODIFY, MONITOR"),
            Map.entry("SCHEMA", "USAGE, MODIFY, MONITOR"),
            Map.entry("WAREHOUSE", "USAGE, MODIFY, MONITOR, OPERATE"),
            Map.entry("TABLE", "SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES"),
            Map.entry("VIEW", "SELECT, REFERENCES"),
            Map.entry("MATERIALIZED VIEW", "SELECT, REFERENCES"),
            Map.entry("DYNAMIC TABLE", "SELECT, MONITOR, OPERATE"),
            Map.entry("STREAM", "SELECT"),
            Map.entry("TASK", "MONITOR, OPERATE"),
            Map.entry("ALERT", "MONITOR, OPERATE"),
            Map.entry("STAGE", "USAGE, READ, WRITE"),
            Map.entry("USER", "MONITOR"),
            Map.entry("ROLE", ""),
            Map.entry("SHARE", ""));

    public static Privilege create(ObjectKind kind) {
        return new Privilege("CREATE " + kind.keyword());
    }

    /** What GRANT ALL gives on this kind of object. */
    public static List<Privilege> on(ObjectKind kind) {
        Stream<Privilege> own = Pattern.compile(", ")
                .splitAsStream(BY_KIND.getOrDefault(kind.keyword(), USAGE.name))
                .filter(name -> !name.isEmpty())
                .map(Privilege::new);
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
