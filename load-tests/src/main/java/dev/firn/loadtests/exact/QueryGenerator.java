package dev.firn.loadtests.exact;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The operators that queries are drawn from. Where the dialects differ, {@code [[ Firn's ~~ SQLite's ]]} gives both.
 * Filters and columns that read the clock are drawn only if {@code clock} says that the test drives it.
 */
record QueryGenerator(Dice dice, int mostOperators, boolean clock) {
    private static final Pattern DIALECTS = Pattern.compile("\\[\\[(.*?)~~(.*?)]]");
    private static final String TOTAL = "x.v {dir}, x.k {dir}, x.s {dir}";
    private static final String PAIR =
            "«x.k|x.k|y.k|COALESCE(x.k, y.k)» AS k, «y.v|y.v|x.v|x.v + y.v» AS v, «x.s|y.s» AS s";
    private static final String ADDITIVE =
            "«COUNT(*)|COUNT(x.v)|SUM({int:x})|SUM(x.v)|MIN(x.v)|MAX({int:x})|COUNT(DISTINCT {int:x})|SUM(DISTINCT x.v)"
                    + "|CAST(ROUND(AVG(x.v) * 8) AS INTEGER)|MAX(x.v) - MIN(x.v)|COUNT(DISTINCT x.s) + COUNT(DISTINCT x.v) * 3 + COUNT(*)|[[COUNT_IF(x.v > 1)~~SUM(CASE WHEN x.v > 1 THEN 1 ELSE 0 END)]]»";
    private static final String MOMENTS =
            "«CAST(SUM(«|DISTINCT» CAST(x.v AS FLOAT) / 4) * 4 AS INTEGER)|CAST(ROUND(AVG(CAST(x.v AS FLOAT)) * COUNT(x.v)) AS INTEGER)"
                    + "|CAST(ROUND([[VAR_POP(«x.v|CAST(x.v AS FLOAT)»)~~(AVG(x.v * x.v) - AVG(x.v) * AVG(x.v))]] * COUNT(x.v) * COUNT(x.v)) AS INTEGER) % 7"
                    + "|CAST(ROUND([[COVAR_POP(x.v, x.k)~~(AVG(x.v * x.k) - AVG(x.v + 0 * x.k) * AVG(x.k + 0 * x.v))]]"
                    + " * COUNT(x.v + x.k) * COUNT(x.v + x.k)) AS INTEGER) % 7»";

    /** For SQLite: the value that has the index after it. */
    private static final String SORTED = "JSON_GROUP_ARRAY(x.v ORDER BY x.v NULLS LAST) ->> ";

    private static final String ORDERED = "«CAST(MEDIAN(«x.v|x.k|CAST(x.v AS FLOAT)») * 2 AS INTEGER)"
            + "|[[PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY x.v)~~(" + SORTED + "((COUNT(x.v) - 1) / 4))]]"
            + "|[[PERCENTILE_DISC(0.75) WITHIN GROUP (ORDER BY x.v DESC)~~(" + SORTED + "(COUNT(x.v) / 4))]]"
            + "|[[CAST(PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY x.v) * 4 AS INTEGER)~~((" + SORTED
            + "((COUNT(x.v) - 1) / 4)) * (4 - (COUNT(x.v) - 1) % 4) + (" + SORTED
            + "((COUNT(x.v) + 2) / 4)) * ((COUNT(x.v) - 1) % 4))]]"
            + "|[[MIN_BY(x.v, x.s)~~(JSON_GROUP_ARRAY(x.v ORDER BY x.s, x.v NULLS LAST) FILTER (WHERE x.s IS NOT NULL) ->> 0)]]"
            + "|[[MAX_BY(x.v, x.s)~~(JSON_GROUP_ARRAY(x.v ORDER BY x.s DESC, x.v DESC NULLS FIRST) FILTER (WHERE x.s IS NOT NULL) ->> 0)]]"
            + "|[[MAX_BY(x.k, x.s)~~(JSON_GROUP_ARRAY(x.k ORDER BY x.s DESC, x.k DESC NULLS FIRST) FILTER (WHERE x.s IS NOT NULL) ->> 0)]]»";

    private static final String STATISTIC = "«" + MOMENTS + "|" + ORDERED + "|" + ORDERED + "»";
    private static final String HOLISTIC = "«" + STATISTIC
            + "|[[IFF(BOOLOR_AGG(x.v > 2), 1, 0)~~COALESCE(MAX(x.v > 2), 0)]]|[[ARRAY_SIZE(ARRAY_AGG(x.v))~~COUNT(x.v)]]»";
    private static final String LISTED =
            "SUBSTR([[LISTAGG(x.s, '-') WITHIN GROUP (ORDER BY x.s)~~COALESCE(GROUP_CONCAT(x.s, '-' ORDER BY x.s), '')]], 1, 5)";
    private static final String PARTITION =
            "«PARTITION BY x.k|PARTITION BY x.k|PARTITION BY x.k, x.s|PARTITION BY {int:x}|»";
    private static final String ROWS =
            "ROWS BETWEEN «UNBOUNDED PRECEDING|1 PRECEDING|CURRENT ROW» AND «CURRENT ROW|2 FOLLOWING|UNBOUNDED FOLLOWING»";
    private static final String WINDOW = "«ROW_NUMBER() OVER (" + PARTITION + " ORDER BY " + TOTAL + ")"
            + "|«RANK|DENSE_RANK»() OVER (" + PARTITION + " ORDER BY x.v {dir})"
            + "|«LAG(x.v)|LEAD(x.v, 2, 0)|NTILE(2)» OVER (" + PARTITION + " ORDER BY " + TOTAL + ")"
            + "|«SUM|MIN|COUNT»(x.v) OVER (" + PARTITION
            + " «|ORDER BY x.v {dir}|ORDER BY x.v NULLS LAST RANGE BETWEEN 2 PRECEDING AND CURRENT ROW»)"
            + "|«LAG(x.v, 2)|LEAD(x.v)|LAG(x.v, 1, x.k)|SUM(x.v)|MIN(x.v)|COUNT(*)» OVER (" + PARTITION + " ORDER BY "
            + TOTAL + ")"
            + "|«SUM(x.v)|COUNT(x.v)|MIN(x.v)» OVER (" + PARTITION + " ORDER BY " + TOTAL
            + " ROWS BETWEEN «UNBOUNDED PRECEDING AND 1 PRECEDING|3 PRECEDING AND 1 PRECEDING|1 FOLLOWING AND 2 FOLLOWING»)"
            + "|«SUM|MAX|COUNT»(x.k) OVER (" + PARTITION
            + " ORDER BY x.v {dir} RANGE BETWEEN «1 PRECEDING|CURRENT ROW» AND «CURRENT ROW|2 FOLLOWING»)"
            + "|[[LAST_VALUE(NULLIF(x.v, 2)) IGNORE NULLS~~MAX(NULLIF(x.v, 2))]] OVER (" + PARTITION
            + " ORDER BY x.v NULLS LAST, x.k NULLS LAST, x.s NULLS LAST ROWS UNBOUNDED PRECEDING)"
            + "|«SUM(x.v)|MAX(x.v)|FIRST_VALUE(x.v)|LAST_VALUE(x.v)|NTH_VALUE(x.v, 2)» OVER (" + PARTITION
            + " ORDER BY " + TOTAL + " " + ROWS + ")»";
    private static final String WHERE = "«|WHERE {test:y}|WHERE {on}|WHERE {on}»";
    private static final String SCALAR =
            "(SELECT «COUNT(*)|SUM(y.v)|MAX(y.v)|COUNT(DISTINCT y.v) + 1|MIN(y.v) + x.k|CAST(MEDIAN(y.v) * 2 AS INTEGER)» FROM $1 y "
                    + WHERE + ")";
    private static final String PREDICATE = "««|NOT »EXISTS (SELECT 1 FROM $1 y " + WHERE + ")"
            + "|{int:x} «|NOT »IN (SELECT {int:y} FROM $1 y " + WHERE + ")"
            + "|x.v {cmp} " + SCALAR + "»";

    private static final String WALK =
            "WITH RECURSIVE walk (k, v, s, d) AS (SELECT x.k, x.v, x.s, 0 FROM $0 x «|WHERE {test:x}» UNION ALL ";

    private static final List<String> UNARY = List.of(
            "SELECT x.k, x.v, x.s FROM $0 x WHERE {test:x}",
            "SELECT {int:x} AS k, {int:x} AS v, «x.s|'a'|CASE WHEN x.k > 1 THEN x.s END» AS s FROM $0 x",
            "SELECT DISTINCT x.k, «x.v|1» AS v, «x.s|'b'» AS s FROM $0 x",
            "SELECT x.k, " + ADDITIVE
                    + " AS v, «MIN|MAX»(x.s) AS s FROM $0 x GROUP BY x.k «||HAVING COUNT(*) > 1|HAVING SUM(x.v) < 6»",
            "SELECT {int:x} AS k, " + ADDITIVE + " AS v, x.s FROM $0 x GROUP BY 1, 3",
            "SELECT " + ADDITIVE + " AS k, " + ADDITIVE + " AS v, «MAX(x.s)|'a'» AS s FROM $0 x",
            "SELECT x.k, " + HOLISTIC + " AS v, «MIN(x.s)|" + LISTED + "» AS s FROM $0 x GROUP BY x.k",
            "SELECT x.k, " + STATISTIC + " «|+ COALESCE(" + ADDITIVE
                    + ", 0)» AS v, «'a'|MIN(x.s)» AS s FROM $0 x GROUP BY x.k",
            "SELECT " + STATISTIC + " AS k, «" + STATISTIC + "|" + ADDITIVE + "» AS v, 'a' AS s FROM $0 x",
            "SELECT COUNT(*) AS k, " + HOLISTIC + " AS v, " + LISTED + " AS s FROM $0 x",
            "[[SELECT x.k, SUM(x.v) AS v, x.s FROM $0 x GROUP BY ROLLUP (x.k, x.s)~~SELECT k, SUM(v) AS v, s FROM $0 GROUP BY k, s"
                    + " UNION ALL SELECT k, SUM(v), NULL FROM $0 GROUP BY k UNION ALL SELECT NULL, SUM(v), NULL FROM $0]]",
            "[[SELECT x.k, COUNT(*) + GROUPING(x.k) AS v, x.s FROM $0 x GROUP BY GROUPING SETS ((x.k), (x.s))~~SELECT k, COUNT(*) AS v, NULL AS s FROM $0 GROUP BY k"
                    + " UNION ALL SELECT NULL, COUNT(*) + 1, s FROM $0 GROUP BY s]]",
            "[[SELECT x.k, MAX(x.v) AS v, x.s FROM $0 x GROUP BY CUBE (x.k, x.s)~~SELECT k, MAX(v) AS v, s FROM $0 GROUP BY k, s UNION ALL SELECT k, MAX(v), NULL"
                    + " FROM $0 GROUP BY k UNION ALL SELECT NULL, MAX(v), s FROM $0 GROUP BY s UNION ALL SELECT NULL, MAX(v), NULL FROM $0]]",
            "SELECT x.k, " + WINDOW + " AS v, x.s FROM $0 x",
            "SELECT SUM(x.k) OVER (" + PARTITION + ") AS k, " + WINDOW + " AS v, x.s FROM $0 x",
            "SELECT k, «v|r» AS v, s FROM (SELECT x.k, x.v, x.s, «ROW_NUMBER() OVER (" + PARTITION + " ORDER BY "
                    + TOTAL + ")|«RANK|DENSE_RANK»() OVER (" + PARTITION
                    + " ORDER BY x.v {dir})» AS r FROM $0 x) WHERE r «= 1|= 1|<= 2|< 3|= 2|> 1»",
            "[[SELECT x.k, x.v, x.s FROM $0 x QUALIFY~~SELECT k, v, s FROM (SELECT x.*,]] ROW_NUMBER() OVER (PARTITION BY x.k ORDER BY "
                    + TOTAL + ") [[= 1~~AS r FROM $0 x) WHERE r = 1]]",
            "SELECT x.k, x.v, x.s FROM $0 x ORDER BY " + TOTAL + " LIMIT «1|2|4» «||OFFSET 1»",
            "[[SELECT x.k, CAST(f.value AS INTEGER) AS v, x.s FROM $0 x, LATERAL FLATTEN(INPUT => ARRAY_CONSTRUCT(COALESCE(x.v, 0), 1)) f"
                    + "~~SELECT k, COALESCE(v, 0) AS v, s FROM $0 UNION ALL SELECT k, 1, s FROM $0]]");

    private static final List<String> BINARY = List.of(
            "SELECT " + PAIR + " FROM $0 x JOIN $1 y ON {on}",
            "SELECT " + PAIR + " FROM $0 x, $1 y «WHERE {on}|WHERE {test:x} AND {test:y}»",
            "SELECT " + PAIR + " FROM $0 x LEFT JOIN $1 y ON {on}",
            "SELECT " + PAIR + " FROM $0 x «LEFT|RIGHT|FULL|FULL» JOIN $1 y ON {on} «||WHERE {test:x}|WHERE {test:y}»",
            "SELECT x.k, y.v + z.v AS v, z.s FROM $0 x «|LEFT|FULL» JOIN $1 y ON {on} «|LEFT» JOIN $0 z ON z.k = «y.k|y.v|x.k»",
            "SELECT k, v, s FROM $0 x «UNION ALL|UNION ALL|UNION|INTERSECT|EXCEPT» SELECT k, v, s FROM $1 y",
            "SELECT k, 0 AS v, 'a' AS s FROM $0 x «INTERSECT|[[MINUS~~EXCEPT]]» SELECT «k|v», 0, 'a' FROM $1 y",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE " + PREDICATE + " «||OR {test:x}|AND {test:x}»",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE " + PREDICATE,
            "SELECT x.k, CASE " + "(" + PREDICATE + ") WHEN TRUE THEN 1 WHEN FALSE THEN 0 END AS v, x.s FROM $0 x",
            "SELECT x.k, " + SCALAR + " AS v, x.s FROM $0 x",
            "SELECT x.k, (SELECT y.v FROM $1 y " + WHERE + " ORDER BY y.v {dir} LIMIT 1) AS v, x.s FROM $0 x",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[x.v > ANY (SELECT y.v FROM $1 y)~~EXISTS (SELECT 1 FROM $1 y WHERE x.v > y.v)]]",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[x.v >= ALL (SELECT y.v FROM $1 y WHERE y.k = x.k)~~NOT EXISTS (SELECT 1 FROM $1 y WHERE y.k = x.k AND (x.v >= y.v) IS NOT TRUE)]]",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE «|NOT »EXISTS (SELECT 1 FROM $1 y WHERE {on} AND «|NOT »EXISTS (SELECT 1 FROM $0 z WHERE z.k = y.v AND z.v {cmp} x.v))",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE x.v «|NOT »IN («SELECT MAX(y.v) FROM $1 y WHERE {on} GROUP BY y.s|SELECT y.v FROM $1 y WHERE {on} UNION SELECT x.k»)",
            "SELECT " + PAIR
                    + " FROM $0 x «LEFT|FULL|» JOIN $1 y ON x.k = y.k AND y.v IN (SELECT z.v FROM $0 z «|WHERE z.s = x.s»)",
            "SELECT " + PAIR
                    + " FROM $0 x «|LEFT|FULL» JOIN $1 y ON «|x.s = y.s AND» «x.v BETWEEN y.k AND y.v|y.v BETWEEN x.v - 1 AND x.v + 1|x.v > y.k AND x.v < y.k + 20»",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE «|NOT »EXISTS (SELECT 1 FROM $1 y WHERE «|y.k = x.k AND» «y.v BETWEEN x.v - 2 AND x.v - 1|x.v BETWEEN y.k AND y.v»)",
            "[[SELECT x.k, y.v, x.s FROM $0 x ASOF JOIN $1 y MATCH_CONDITION (x.v >= y.v) ON x.k = y.k~~SELECT x.k, (SELECT MAX(y.v) FROM $1 y WHERE y.k = x.k AND x.v >= y.v) AS v, x.s FROM $0 x]]",
            "[[SELECT x.k, y.v, x.s FROM $0 x ASOF JOIN $1 y MATCH_CONDITION (x.v < y.v)~~SELECT x.k, (SELECT MIN(y.v) FROM $1 y WHERE x.v < y.v) AS v, x.s FROM $0 x]]",
            WALK + "SELECT " + PAIR
                    + ", x.d + 1 FROM walk x «||LEFT» JOIN $1 y ON {on} WHERE x.d < «1|2») SELECT k, «v|d» AS v, s FROM walk",
            WALK + "SELECT x.k, «x.v + 1|" + SCALAR + "», x.s, x.d + 1 FROM walk x WHERE x.d < 2 «|AND " + PREDICATE
                    + "») SELECT k, v, s FROM walk",
            WALK
                    + "SELECT y.k, y.v, «x.s|y.s», x.d + 1 FROM $1 y JOIN walk x ON y.v = x.k AND y.k > x.k) SELECT k, «v|d» AS v, s FROM walk",
            "WITH RECURSIVE walk (k, v, s) AS (SELECT COUNT(*) % 3, MIN(x.v), MAX(x.s) FROM $0 x UNION ALL SELECT x.k + 1, x.v, x.s FROM walk x"
                    + " WHERE x.k < 6 AND x.k < (SELECT MAX(y.v) FROM $1 y)) SELECT k, v, s FROM walk",
            "[[SELECT x.k, y.v, x.s FROM $0 x, LATERAL (SELECT SUM(z.v) AS v FROM $1 z WHERE z.k <= x.k) y~~SELECT x.k, (SELECT SUM(z.v) FROM $1 z WHERE z.k <= x.k) AS v, x.s FROM $0 x]]");

    private static final String SECOND = "DATEADD(second, x.v, '" + Scenario.START + "'::";
    private static final String AGO = "DATEADD(second, -1, CURRENT_TIMESTAMP())~~x.v";
    private static final String ELAPSED =
            "DATEDIFF(second, '" + Scenario.START + "'::TIMESTAMP_LTZ, CURRENT_TIMESTAMP())";

    private static final List<String> TIMED = List.of(
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[" + SECOND + "TIMESTAMP_LTZ) > " + AGO
                    + " > (SELECT now - 1 FROM clock)]] «||OR {test:x}»",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[" + SECOND + "TIMESTAMP_NTZ) <= " + AGO
                    + " <= (SELECT now - 1 FROM clock)]]",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[" + ELAPSED + "~~(SELECT now FROM clock)]] BETWEEN x.v AND x.v + 3",
            "SELECT x.k, x.v, x.s FROM $0 x WHERE [[DATEDIFF(second, " + SECOND
                    + "TIMESTAMP_LTZ), CURRENT_TIMESTAMP())~~((SELECT now FROM clock) - x.v)]] % 2 = 0");

    private static final List<String> TIED = List.of(
            "SELECT x.k, x.v, x.s FROM $0 x QUALIFY ROW_NUMBER() OVER (PARTITION BY x.k ORDER BY x.s) <= «1|2»",
            "SELECT x.k, x.v, x.s FROM $0 x «|ORDER BY x.k» LIMIT 3",
            "SELECT x.k, «ANY_VALUE(x.v)|MIN_BY(x.v, x.s)|MAX_BY(x.v, x.s)|MODE(x.v)|APPROX_COUNT_DISTINCT(x.v)» AS v, LEFT(LISTAGG(x.s), 4) AS s FROM $0 x GROUP BY x.k",
            "SELECT x.k, «LAG(x.v)|FIRST_VALUE(x.v)|LAST_VALUE(x.v)|ROW_NUMBER()» OVER (PARTITION BY x.k ORDER BY x.s) AS v, x.s FROM $0 x");

    /** Their instant is that of the last refresh with work to do, which the oracle does not know. */
    private static final List<String> STAMPED = List.of(
            "SELECT x.k, " + ELAPSED + " «|+ x.v|% 2» AS v, x.s FROM $0 x",
            "SELECT x.k, x.v, CASE WHEN " + ELAPSED + " > x.v THEN x.s END AS s FROM $0 x",
            "SELECT x.k, x.v, x.s FROM $0 x UNION ALL SELECT x.k, " + ELAPSED + ", x.s FROM $0 x WHERE {test:x}");

    GeneratedQuery query(List<String> tables) {
        if (clock && dice.oneIn(20)) {
            return draw(STAMPED, List.of(tree(tables, dice.below(mostOperators))));
        }
        return dice.oneIn(12)
                ? draw(TIED, List.of(tree(tables, dice.below(Math.min(2, mostOperators)))))
                : tree(tables, 1 + dice.below(mostOperators));
    }

    private GeneratedQuery tree(List<String> tables, int operators) {
        if (operators == 0) {
            return GeneratedQuery.table(dice.pick(tables));
        }
        if (dice.below(5) < 3) {
            return draw(clock && dice.oneIn(9) ? TIMED : UNARY, List.of(tree(tables, operators - 1)));
        }
        int left = dice.below(operators);
        return draw(BINARY, List.of(tree(tables, left), tree(tables, operators - 1 - left)));
    }

    private GeneratedQuery draw(List<String> forms, List<GeneratedQuery> inputs) {
        String form = dice.pick(forms);
        Matcher text = DIALECTS.matcher(dice.expand(form));
        return new GeneratedQuery(
                text.replaceAll("$1"), text.replaceAll("$2"), inputs, TIED.contains(form) || STAMPED.contains(form));
    }
}
