package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.List;

/**
 * What is particular to one kind of object. OR REPLACE, IF [NOT] EXISTS, COMMENT, RENAME, DROP and the filters of SHOW
 * are the same for all, and are done before or after these methods.
 */
public interface KindHandler {

    /** Reads a CREATE. The caller publishes the definition, and refuses any option that was not taken. */
    Definition define(OperationContext context, Creation creation);

    /** The definition after ALTER ... SET and UNSET. It may be asked twice, if the catalog moved meanwhile. */
    default Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        return object.definition();
    }

    /** Runs an ALTER other than SET, UNSET and RENAME TO. */
    default Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        throw Alterations.notApplicable(statement);
    }

    /** Runs a DROP of an object that exists. */
    default void drop(OperationContext context, CatalogObject object, Statement.Drop statement) {
        CatalogEdits.remove(context, object);
    }

    /** What SHOW also lists, though another account holds it. */
    default List<CatalogObject> fromElsewhere(OperationContext context) {
        return List.of();
    }

    /** The answer to SHOW: a row for each object, in the order given. */
    Rows show(OperationContext context, List<CatalogObject> objects);

    /** The answer to DESCRIBE. By default it is the columns of a table or view, and the SHOW row of anything else. */
    default Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        return object.kind().isListedAsTable()
                ? ShowValues.describeColumns(context, object)
                : show(context, List.of(object));
    }

    /** Orders a schema's DDL, in which an object must come after those that it names. */
    default long ddlOrder(OperationContext context, CatalogObject object) {
        return object.createdOn();
    }

    /** What GET_DDL gives: a CREATE OR REPLACE of the object under the name given, with its semicolon. */
    String ddl(OperationContext context, CatalogObject object, String name);
}
