package dev.firn.runtime.statement.sequence;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.syntax.Create;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.QueryColumns;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.math.BigDecimal;
import java.util.List;

/** Sequences. Values are handed out in order, and never twice. */
public record SequenceKind(Node node) implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        return QueryColumns.sequence(
                (Create.Sequence) creation.statement().body(),
                creation.statement().name());
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> sequences) {
        return new Columns<CatalogObject>()
                .text("name", CatalogObject::name)
                .text("database_name", object -> ShowValues.database(context, object))
                .text("schema_name", object -> ShowValues.schema(context, object))
                .integer("next_value", object -> nextValue(object))
                .integer("interval", object -> ((Definition.Sequence) object.definition()).increment())
                .time("created_on", CatalogObject::createdOn)
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .text("ordered", object -> "Y")
                .rows(sequences);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Sequence sequence = (Definition.Sequence) object.definition();
        return "create or replace sequence " + name + " start with " + sequence.start() + " increment by "
                + sequence.increment() + DdlText.comment(object) + ";";
    }

    public BigDecimal nextValue(CatalogObject object) {
        Definition.Sequence sequence = (Definition.Sequence) object.definition();
        BigDecimal taken = BigDecimal.valueOf(node.tables().takeFromSequence(object.id(), 0));
        return taken.multiply(BigDecimal.valueOf(sequence.increment())).add(BigDecimal.valueOf(sequence.start()));
    }
}
