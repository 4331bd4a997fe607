package dev.firn.persistence.foreign;

import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.LetBindings;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The type of a value from outside. Each method takes an expression that prints as that value in DuckDB's own type, whatever
 * SQL type it is labelled with.
 */
public sealed interface ForeignType permits ForeignScalar, ForeignType.ListOf, ForeignType.StructOf, ForeignType.MapOf {
    /** The type that holds its values. */
    default SqlType type() {
        return SqlType.VARIANT;
    }

    /** The value as one of {@link #type}, or an error if that cannot hold it. */
    default Expr value(Expr raw) {
        return variant(raw);
    }

    /** The value as a VARIANT, with each part of its own type. A null part is JSON's null. */
    Expr variant(Expr raw);

    /** An object of VARIANTs that may be NULL. */
    static Expr object(List<String> names, List<Expr> values) {
        List<Expr> args = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            args.add(Literals.text(names.get(i)));
            args.add(values.get(i));
        }
        return Casts.explicit(Settings.DEFAULT, call("OBJECT_CONSTRUCT_KEEP_NULL", args), SqlType.VARIANT);
    }

    private static Expr call(String function, List<Expr> args) {
        return Functions.call(CallContext.of(Settings.DEFAULT), function, args);
    }

    private static Expr part(String sql, Expr raw) {
        return Template.call("PATH", sql, SqlType.TEXT, raw);
    }

    private static Expr array(Expr list, UnaryOperator<Expr> variant) {
        Expr element = LetBindings.lambda(
                List.of(SqlType.TEXT),
                variables -> Template.call(
                        "ELEMENT", "COALESCE($0, 'null')", SqlType.VARIANT, variant.apply(variables.get(0))));
        return Template.call(
                "ARRAY",
                "('[' || array_to_string(list_transform($0, $1), ',') || ']')",
                SqlType.VARIANT,
                list,
                element);
    }

    record ListOf(ForeignType element) implements ForeignType {
        @Override
        public Expr variant(Expr raw) {
            return array(raw, element::variant);
        }
    }

    record StructOf(List<String> names, List<ForeignType> members) implements ForeignType {
        @Override
        public Expr variant(Expr raw) {
            List<Expr> values = Lists.generate(
                    members.size(), i -> members.get(i).variant(part("struct_extract_at($0, " + (i + 1) + ")", raw)));
            return Logic.CASE.of(Logic.notNull(raw), object(names, values), Expr.Literal.nullOf(SqlType.VARIANT));
        }
    }

    /** It becomes an object, with its keys as text. */
    record MapOf(ForeignType key, ForeignType entry) implements ForeignType {
        @Override
        public Expr variant(Expr raw) {
            Expr keys = array(
                    part("map_keys($0)", raw),
                    each -> Casts.explicit(
                            Settings.DEFAULT,
                            Casts.explicit(Settings.DEFAULT, key.variant(each), SqlType.TEXT),
                            SqlType.VARIANT));
            Expr values = array(part("map_values($0)", raw), entry::variant);
            return Casts.explicit(Settings.DEFAULT, call("ARRAYS_TO_OBJECT", List.of(keys, values)), SqlType.VARIANT);
        }
    }
}
