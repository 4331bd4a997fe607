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
 * @param ties whether SQL leaves its result open or it has the time of a refresh, so that only VERIFY can judge it
 */
record GeneratedQuery(String firn, String sqlite, List<GeneratedQuery> inputs, boolean ties) {
    static GeneratedQuery table(String name) {
        return new GeneratedQuery(name, name, List.of(), false);
    }

    String forFirn() {
        return inputs.isEmpty() ? "SELECT k, v, s FROM " + firn : fill(firn, GeneratedQuery::forFirn);
    }

    String forSqlite() {
        return inputs.isEmpty() ? "SELECT k, v, s FROM " + sqlite : fill(sqlite, GeneratedQuery::forSqlite);
    }

    private String fill(String template, Function<GeneratedQuery, String> text) {
        return Pattern.compile("\\$(\\d)").matcher(template).replaceAll(match -> {
            GeneratedQuery input = inputs.get(Integer.parseInt(match.group(1)));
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
    List<GeneratedQuery> simpler() {
        List<GeneratedQuery> simpler = new ArrayList<>(inputs);
        for (int i = 0; i < inputs.size(); i++) {
            for (GeneratedQuery part : inputs.get(i).simpler()) {
                List<GeneratedQuery> replaced = new ArrayList<>(inputs);
                replaced.set(i, part);
                simpler.add(new GeneratedQuery(firn, sqlite, replaced, ties));
            }
        }
        return simpler;
    }
}
