package dev.firn.runtime.statement.metadata;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GET_DDL(kind, name [, qualified]). TABLE, VIEW and DYNAMIC_TABLE each find all three. */
public record GetDdl(QueryExecutor queries) {

    public void register(Kinds kinds) {
        queries.functions().function("GET_DDL", (context, arguments) -> ddl(context, kinds, arguments));
    }

    private Expr ddl(OperationContext context, Kinds kinds, List<Expr> arguments) {
        List<@Nullable Object> values = new ArrayList<>();
        arguments.forEach(argument -> values.add(queries.constant(context, argument, "An argument of GET_DDL")));
        if (values.size() < 2
                || values.size() > 3
                || !(values.get(0) instanceof String word)
                || !(values.get(1) instanceof String text)) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS,
                    "GET_DDL takes a kind and a name as text, such as GET_DDL('TABLE', 'orders').");
        }
        ObjectKind kind = Stream.of(ObjectKind.values())
                .filter(known -> known.name().equalsIgnoreCase(word.strip().replace(' ', '_')))
                .findFirst()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_ARGUMENTS,
                        "GET_DDL has no kind '" + word + "'. It takes one of " + List.of(ObjectKind.values()) + "."));
        Name name = SqlParser.name(
                kind == ObjectKind.FUNCTION || kind == ObjectKind.PROCEDURE
                        ? text.replaceFirst("\\([^\"]*$", "")
                        : text);
        CatalogObject object = context.names().requireAny(kind, name);
        context.catalog()
                .rights()
                .guardOfDefinition(object)
                .ifPresent(privilege -> context.names().check(privilege, object, null));
        boolean qualified = values.size() == 3 && Boolean.TRUE.equals(values.get(2));
        List<String> parts = qualified ? context.catalog().path(object) : List.of(object.name());
        return Expr.Literal.text(kinds.of(object.kind())
                .ddl(context, object, String.join(".", Lists.map(parts, DdlText::name))));
    }
}
