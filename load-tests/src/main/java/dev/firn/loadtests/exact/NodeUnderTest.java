package dev.firn.loadtests.exact;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A scenario on a whole node, through SQL alone. The only disturbance that it can cause is a restart. */
final class NodeUnderTest implements SystemUnderTest {
    private final Path folder;
    private Firn firn;
    private Connection sql;

    NodeUnderTest(Path folder) {
        this.folder = folder;
        firn = Firn.open(folder);
        sql = firn.connect();
        Scenario.TABLES.forEach(table -> write("CREATE TABLE " + table + " (k INT, v INT, s VARCHAR)"));
    }

    @Override
    public void write(String statement) {
        sql.execute(statement);
    }

    @Override
    public void view(Step.View view) {
        write(view.script());
    }

    @Override
    public void create(Step.Create table) {
        write(table.script());
    }

    @Override
    public Set<String> refresh(List<String> names) {
        if (!names.isEmpty()) {
            write(new Step.Refresh(names).script());
        }
        return Set.copyOf(names);
    }

    @Override
    public void disturb(Step.Disturbance disturbance) {
        if (disturbance == Step.Disturbance.RESTART) {
            firn.close();
            firn = Firn.open(folder);
            sql = firn.connect();
        }
    }

    @Override
    public List<String> rows(String name) {
        return Lists.map(sql.execute("SELECT k, v, s FROM " + name).text(), SystemUnderTest::line);
    }

    @Override
    public boolean verifies(String name) {
        return sql.execute("ALTER DYNAMIC TABLE " + name + " VERIFY")
                .text()
                .get(0)
                .subList(0, 2)
                .equals(List.of("0", "0"));
    }

    @Override
    public void close() {
        firn.close();
    }
}
