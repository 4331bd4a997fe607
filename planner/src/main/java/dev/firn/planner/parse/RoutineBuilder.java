package dev.firn.planner.parse;

import dev.firn.planner.catalog.Routine;
import dev.firn.planner.grammar.SnowflakeParser.CreateFunctionContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.FieldContext;
import dev.firn.planner.grammar.SnowflakeParser.FunctionTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.ProcedureTraitContext;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds the bodies of functions and procedures. */
final class RoutineBuilder extends TreeBuilder<Void> {

    RoutineBuilder(Tokens tokens) {
        super(tokens);
    }

    Create.SqlFunction function(CreateFunctionContext c) {
        for (FunctionTraitContext trait : c.functionTrait()) {
            requireSql(trait, "function");
            if (trait.strict != null) {
                throw tokens.unsupported(
                        trait, tokens.keywords(trait) + " is not supported by Firn. Test for NULL in the body.");
            }
        }
        if (c.body == null) {
            throw tokens.invalid(c, "CREATE FUNCTION needs AS and a body in quotes.");
        }
        return new Create.SqlFunction(
                fields(c.parameters),
                c.type() == null ? null : words.type(c.type()),
                fields(c.columns),
                tokens.string(c.body));
    }

    Create.Procedure procedure(CreateProcedureContext c) {
        Set<Routine.Trait> traits = EnumSet.noneOf(Routine.Trait.class);
        for (ProcedureTraitContext clause : c.procedureTrait()) {
            FunctionTraitContext trait = clause.functionTrait();
            String text = tokens.keywords(clause);
            if (text.equals("EXECUTE AS CALLER")) {
                traits.add(Routine.Trait.CALLERS_RIGHTS);
            } else if (text.equals("NOT NULL")) {
                traits.add(Routine.Trait.NOT_NULL);
            } else if (trait != null) {
                requireSql(trait, "procedure");
                Optional.ofNullable(trait.strict).ifPresent(word -> traits.add(Routine.Trait.STRICT));
            } else if (!text.equals("EXECUTE AS OWNER")) {
                throw tokens.invalid(clause, "A procedure runs with EXECUTE AS OWNER or EXECUTE AS CALLER.");
            }
        }
        Create.SqlFunction routine = new Create.SqlFunction(
                fields(c.parameters), c.table != null ? null : words.type(c.type()), fields(c.columns), checkedBody(c));
        return new Create.Procedure(routine, List.copyOf(traits));
    }

    private String checkedBody(CreateProcedureContext c) {
        if (c.block() != null) {
            new ScriptBuilder(tokens).block(c.block());
            return tokens.text(c.block());
        }
        if (c.string() == null) {
            throw tokens.invalid(c, "CREATE PROCEDURE needs AS and a block.");
        }
        SqlText body = tokens.quoted(c.string().start);
        SqlParser.block(body);
        return body.sql();
    }

    private void requireSql(FunctionTraitContext trait, String noun) {
        if (trait.language != null && !tokens.keywords(trait.language).equals("SQL")) {
            throw tokens.unsupported(
                    trait, tokens.keywords(trait) + " is not supported by Firn. Write the " + noun + " in SQL.");
        }
    }

    private List<Field> fields(List<FieldContext> contexts) {
        List<Field> fields = new ArrayList<>();
        for (FieldContext c : contexts) {
            String name = words.word(c.identifier()).last();
            if (fields.stream().anyMatch(field -> field.name().equals(name))) {
                throw tokens.invalid(c, Name.spell(name) + " is declared twice.");
            }
            String fallback = c.expression() == null
                    ? null
                    : queries().excerpt(c.expression()).sql();
            fields.add(new Field(fields.size() + 1, name, words.type(c.type()), true, fallback, null, null));
        }
        return List.copyOf(fields);
    }
}
