package dev.firn.loadtests.exact;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A generated query. Every one has the columns k, v (integers) and s (text), so any can stand in for any other: that is
 * what lets queries nest freely, and a failing one shrink to a part of itself.
 *
 * @param firn its text, with {@code $0} and {@code $1} for the inputs
 * @param sqlite the same query as the oracle spells it
 * @param ties whether SQL leaves its result open, so that only VERIFY can judge it
 */
record Shape(String firn, String sqlite, List<Shape> inputs, boolean ties) {
    static Shape table(String name) {
        return new Shape(name, name, List.of(), false);
    }

    String forFirn() {
        return inputs.isEmpty() ? "SELECT k, v, s FROM " + firn : fill(firn, Shape::forFirn);
    }

    String forSqlite() {
        return inputs.isEmpty() ? "SELECT k, v, s FROM " + sqlite : fill(sqlite, Shape::forSqlite);
    }

    private String fill(String template, Function<Shape, String> text) {
        return Pattern.compile("\\$(\\d)").matcher(template).replaceAll(match -> {
            Shape input = inputs.get(Integer.parseInt(match.group(1)));
            return Matcher.quoteReplacement(input.inputs.isEmpty() ? input.firn : "(" + text.apply(input) + ")");
        });
    }

    /** The tables that it reads, once for each mention. */
    List<String> tables() {
        return inputs.isEmpty()
                ? List.of(firn)
                : inputs.stream().flatMap(input -> input.tables().stream()).toList();
    }

    /** Every query that has one operator replaced by one of its inputs. */
    List<Shape> simpler() {
        List<Shape> simpler = new ArrayList<>(inputs);
        for (int i = 0; i < inputs.size(); i++) {
            for (Shape part : inputs.get(i).simpler()) {
                List<Shape> replaced = new ArrayList<>(inputs);
                replaced.set(i, part);
                simpler.add(new Shape(firn, sqlite, replaced, ties));
            }
        }
        return simpler;
    }
}
