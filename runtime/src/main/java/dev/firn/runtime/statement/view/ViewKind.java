package dev.firn.runtime.statement.view;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;

/** Views. */
public final class ViewKind implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Create.View body = (Create.View) creation.statement().body();
        creation.options().take("CHANGE_TRACKING").ifPresent(Option::flag);
        boolean secure = creation.options().value("SECURE", Option::flag, false, false);
        StoredQuery query = creation.stored(body.query().sql());
        BoundQuery bound = Binder.of(creation.seenByOwner(context.catalog()), query)
                .declared(body.query().tree(), body.columns());
        Definition.View view = new Definition.View(
                query,
                QueryColumns.fields(bound, body.columns()),
                creation.statement().text(),
                secure);
        refuseCycle(context.catalog(), creation.object(view), body);
        return view;
    }

    /** The query binds now. If it no longer does once the view is in the catalog, it must refer to the view itself. */
    private static void refuseCycle(Catalog catalog, CatalogObject view, Create.View body) {
        if (catalog.find(view.parent(), ObjectKind.VIEW, view.name()).isEmpty()) {
            return;
        }
        StoredQuery query = ((Definition.View) view.definition()).query();
        Catalog without = catalog.with(view).without(view.id());
        try {
            Binder.of(without, query).declared(body.query().tree(), body.columns());
        } catch (SqlException e) {
            throw new SqlException(
                    ErrorCode.CYCLE,
                    "View " + Name.spell(catalog.path(view))
                            + " would read itself, which is a cycle. Give it another name.",
                    body.query().tree().position());
        }
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        options.value("CHANGE_TRACKING", Option::flag, true, true);
        Definition.View view = (Definition.View) object.definition();
        return new Definition.View(
                view.query(), view.fields(), view.text(), options.value("SECURE", Option::flag, false, view.secure()));
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        CatalogEdits.update(context, object, current -> {
            Definition.View view = (Definition.View) current.definition();
            return current.with(view.withFields(QueryColumns.commented(current, statement)));
        });
        return Rows.done();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> views) {
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("reserved", view -> "")
                .text("database_name", view -> ShowValues.database(context, view))
                .text("schema_name", view -> ShowValues.schema(context, view))
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .text("text", view -> ShowValues.text(context, view))
                .text("is_secure", view -> view.definition().secure())
                .text("is_materialized", view -> view.kind() == ObjectKind.MATERIALIZED_VIEW)
                .rows(views);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.View view = (Definition.View) object.definition();
        return "create or replace " + (view.secure() ? "secure " : "") + "view " + name
                + QueryColumns.columnList(view.fields()) + DdlText.comment(object) + " as "
                + view.query().sql() + ";";
    }
}
