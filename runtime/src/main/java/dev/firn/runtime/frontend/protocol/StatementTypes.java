package dev.firn.runtime.frontend.protocol;

import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The protocol's numbers for kinds of statement. By them a driver decides between rows and an update count. */
public final class StatementTypes {
    public static final int SELECT = 0x1000;
    public static final int INSERT = 0x3100;
    public static final int SEVERAL = 0xA000;
    private static final int DDL = 0x6000;

    /** A driver expects rows from a statement of this type. */
    private static final int UNKNOWN = 0;

    private static final Map<Class<?>, Integer> NUMBERS = Map.ofEntries(
            Map.entry(Statement.Select.class, SELECT),
            Map.entry(Dml.Insert.class, INSERT),
            Map.entry(Dml.Update.class, 0x3200),
            Map.entry(Dml.Delete.class, 0x3300),
            Map.entry(Dml.Merge.class, 0x3400),
            Map.entry(MultiTableInsert.class, 0x3500),
            Map.entry(Transfer.CopyIntoTable.class, 0x3600),
            Map.entry(Transfer.CopyIntoLocation.class, 0x3700),
            Map.entry(Statement.AlterSession.class, 0x4100),
            Map.entry(Statement.Use.class, 0x4300),
            Map.entry(Statement.Show.class, 0x4400),
            Map.entry(Statement.Describe.class, 0x4500),
            Map.entry(Transfer.ListFiles.class, 0x4701),
            Map.entry(Statement.Transaction.class, 0x5000),
            Map.entry(Create.class, DDL),
            Map.entry(Statement.Refresh.class, DDL),
            Map.entry(Statement.Drop.class, DDL),
            Map.entry(Transfer.Put.class, 0x7102),
            Map.entry(Transfer.Remove.class, 0x7103));

    private StatementTypes() {}

    /** A statement without a number of its own is known by its result's columns. */
    public static int of(@Nullable Statement statement, List<Field> columns) {
        if (statement instanceof Statement.Chain chain) {
            return of(chain.statements().get(chain.statements().size() - 1), columns);
        }
        boolean statusOnly = columns.size() == 1 && columns.get(0).name().equals("status");
        int otherwise = statusOnly ? DDL : UNKNOWN;
        return statement == null ? otherwise : NUMBERS.getOrDefault(statement.getClass(), otherwise);
    }
}
