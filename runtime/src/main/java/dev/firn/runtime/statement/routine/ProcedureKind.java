package dev.firn.runtime.statement.routine;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.Routine.Overload;
import dev.firn.planner.catalog.Routine.Trait;
import dev.firn.planner.syntax.Create;
import dev.firn.runtime.statement.ddl.Creation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Procedures written in SQL. Only the syntax of a body is checked when it is created, since it may create what it uses. */
public final class ProcedureKind extends Routines {
    @Override
    ObjectKind kind() {
        return ObjectKind.PROCEDURE;
    }

    @Override
    Overload declared(Creation creation) {
        Create.Procedure body = (Create.Procedure) creation.statement().body();
        Create.SqlFunction routine = body.routine();
        return new Overload(
                routine.parameters(),
                routine.result(),
                routine.columns(),
                creation.stored(routine.body()),
                body.traits());
    }

    @Override
    Routine holding(List<Overload> overloads) {
        return new Routine.Procedure(overloads);
    }

    @Override
    String clauses(Overload overload) {
        return (overload.has(Trait.NOT_NULL) ? " not null" : "") + "\nlanguage sql"
                + (overload.has(Trait.STRICT) ? " strict" : "") + "\nexecute as "
                + rights(overload).toLowerCase(Locale.ROOT);
    }

    @Override
    void describeClauses(Overload overload, Map<String, @Nullable Object> properties) {
        properties.put(
                "null handling", overload.has(Trait.STRICT) ? "RETURNS NULL ON NULL INPUT" : "CALLED ON NULL INPUT");
        properties.put("execute as", rights(overload));
    }

    private static String rights(Overload overload) {
        return overload.has(Trait.CALLERS_RIGHTS) ? "CALLER" : "OWNER";
    }
}
