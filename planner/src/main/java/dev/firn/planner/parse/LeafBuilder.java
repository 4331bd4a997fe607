package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.grammar.SnowflakeParser.ColumnListContext;
import dev.firn.planner.grammar.SnowflakeParser.IntegerContext;
import dev.firn.planner.grammar.SnowflakeParser.LocationContext;
import dev.firn.planner.grammar.SnowflakeParser.NameContext;
import dev.firn.planner.grammar.SnowflakeParser.PartContext;
import dev.firn.planner.grammar.SnowflakeParser.SignatureContext;
import dev.firn.planner.grammar.SnowflakeParser.StringContext;
import dev.firn.planner.grammar.SnowflakeParser.TypeContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the leaves of a tree: names, types, numbers and locations. */
record LeafBuilder(Tokens tokens) {
    private static final int MAX_NAME_LENGTH = 255;
    private static final String PART = "\"(?:[^\"]++|\"\")++\"|[\\p{L}_][\\p{L}\\p{Nd}_$]*+";
    private static final Pattern NEXT_PART = Pattern.compile("\\G\\s*(" + PART + ")\\s*(\\.\\.?|\\z)");
    private static final Pattern STAGE = Pattern.compile("@(%?)((?:\"[^\"]*+\"|[^\"/]++)*+)/?(.*)", Pattern.DOTALL);

    /** A rule that is one word, perhaps after AS. */
    Name word(ParserRuleContext rule) {
        Position position = tokens.position(rule.stop);
        return Name.of(fold(rule.stop.getText(), position), position);
    }

    @Nullable
    Name optional(@Nullable ParserRuleContext rule) {
        return rule == null ? null : word(rule);
    }

    List<Name> columns(@Nullable ColumnListContext list) {
        return list == null ? List.of() : Lists.map(list.identifiers().identifier(), this::word);
    }

    Name name(NameContext name) {
        if (name.identifier() == null) {
            return nameIn(tokens.string(name.text, name.placeholder()), tokens.position(name));
        }
        List<String> parts = new ArrayList<>(word(name.identifier()).parts());
        for (PartContext part : name.part()) {
            if (tokens.keyword(part.start.getTokenIndex() - 1).equals("..")) {
                parts.add("PUBLIC");
            }
            parts.add(word(part).last());
        }
        return new Name(List.copyOf(parts), tokens.position(name));
    }

    static Name nameIn(String text, Position position) {
        List<String> parts = new ArrayList<>();
        Matcher part = NEXT_PART.matcher(text);
        while (part.find()) {
            parts.add(fold(part.group(1), position));
            if (part.group(2).isEmpty()) {
                return new Name(List.copyOf(parts), position);
            }
            if (part.group(2).equals("..")) {
                parts.add("PUBLIC");
            }
        }
        throw new SqlException(
                ErrorCode.SYNTAX,
                "'" + text + "' is not a name. Put a part with blanks or signs in double quotes.",
                position);
    }

    static String fold(String word, Position position) {
        String name = word.startsWith("\"") ? unquote(word) : word.toUpperCase(Locale.ROOT);
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
            throw new SqlException(
                    ErrorCode.SYNTAX, "A name must have from 1 to " + MAX_NAME_LENGTH + " characters.", position);
        }
        return name;
    }

    static String unquote(String quoted) {
        return quoted.substring(1, quoted.length() - 1).replace("\"\"", "\"");
    }

    String string(StringContext string) {
        return tokens.string(string.start);
    }

    @Nullable
    String optionalString(@Nullable StringContext string) {
        return string == null ? null : string(string);
    }

    BigDecimal number(Token token) {
        try {
            BigDecimal number = token.getText().length() > 100 ? null : new BigDecimal(token.getText());
            if (number != null && Math.abs((long) number.scale()) <= 100) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw outOfRange(token);
        }
        throw outOfRange(token);
    }

    long whole(Token token) {
        try {
            return number(token).longValueExact();
        } catch (ArithmeticException e) {
            throw new SqlException(
                    ErrorCode.SYNTAX, "Expected a whole number of at most 18 digits.", tokens.position(token));
        }
    }

    long integer(IntegerContext integer) {
        return integer.minus == null ? whole(integer.stop) : -whole(integer.stop);
    }

    private SqlException outOfRange(Token token) {
        return new SqlException(ErrorCode.NUMBER_OUT_OF_RANGE, "This number is out of range.", tokens.position(token));
    }

    SqlType type(TypeContext type) {
        String name = Tokens.keyword(type.start)
                + (type.second == null ? "" : " " + Tokens.keyword(type.second))
                + (type.zone() == null ? "" : " " + tokens.keywords(type.zone()));
        return type(name, Lists.map(type.NUMBER(), n -> (int) Math.min(whole(n.getSymbol()), Integer.MAX_VALUE)), type);
    }

    SqlType type(String name, List<Integer> parameters, ParserRuleContext place) {
        try {
            return Types.named(name, parameters);
        } catch (SqlException e) {
            throw e.at(tokens.position(place));
        }
    }

    @Nullable
    List<SqlType> signature(@Nullable SignatureContext signature) {
        return signature == null ? null : Lists.map(signature.type(), this::type);
    }

    ObjectKind kind(ParserRuleContext kind) {
        return ObjectKind.valueOf(
                tokens.keywords(kind).replace("NOTIFICATION ", "").replace(' ', '_'));
    }

    Location location(LocationContext location) {
        return locationIn(
                location.STRING() == null ? location.start.getText() : tokens.string(location.start),
                tokens.position(location));
    }

    static Location locationIn(String text, Position position) {
        Matcher stage = STAGE.matcher(text);
        if (!stage.matches()) {
            return new Location(Location.Kind.URL, null, text, position);
        }
        if (stage.group(2).equals("~")) {
            return new Location(Location.Kind.USER, null, stage.group(3), position);
        }
        // The mark of a table's stage may follow the schema: @raw.%orders.
        String name = stage.group(2).replaceFirst("^([^\"]*)\\.%", "$1.");
        boolean ofTable = !stage.group(1).isEmpty() || !name.equals(stage.group(2));
        return new Location(
                ofTable ? Location.Kind.TABLE : Location.Kind.STAGE, nameIn(name, position), stage.group(3), position);
    }
}
