package dev.firn.runtime.statement.routine;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Provenance;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.Routine.Overload;
import dev.firn.planner.syntax.Create;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.Creation;
import java.util.List;

/** Functions written in SQL. */
public final class FunctionKind extends Routines {
    @Override
    ObjectKind kind() {
        return ObjectKind.FUNCTION;
    }

    @Override
    Overload declared(Creation creation) {
        Create.SqlFunction body = (Create.SqlFunction) creation.statement().body();
        return new Overload(body.parameters(), body.result(), body.columns(), creation.stored(body.body()), List.of());
    }

    @Override
    Routine holding(List<Overload> overloads) {
        return new Routine.SqlFunction(overloads);
    }

    /** Binds the body in a catalog that already has the function, so that a recursive call is caught now. */
    @Override
    void check(OperationContext context, CatalogObject function, Overload added) {
        Binder.of(context.catalog().with(function.with(Provenance.NONE)), added.body())
                .check(added);
    }
}
