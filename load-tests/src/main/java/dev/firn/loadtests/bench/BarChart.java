package dev.firn.loadtests.bench;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** Ratios as an SVG on a logarithmic scale: wins to the right of the axis, losses to the left. */
final class BarChart {
    private static final int AXIS = 620;
    private static final int PIXELS_A_DECADE = 100;
    private static final int ROW = 22;

    private BarChart() {}

    static String of(List<PeerComparison> comparisons) {
        int height = ROW * (comparisons.size() + 1);
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='1040' height='%d' font-family='sans-serif' font-size='12'>%n"
                        + "<rect width='1040' height='%1$d' fill='white'/>%n",
                height));
        for (int i = 0; i < comparisons.size(); i++) {
            svg.append(bar(comparisons.get(i), ROW * (i + 1)));
        }
        return svg + format("<line x1='%d' x2='%1$d' y1='0' y2='%d' stroke='black'/>%n</svg>%n", AXIS, height);
    }

    private static String bar(PeerComparison row, int baseline) {
        double length = Math.max(-2, Math.min(3, Math.log10(row.advantage()))) * PIXELS_A_DECADE;
        return format(
                "<text x='8' y='%d'>%s</text><rect x='%.0f' y='%d' width='%.0f' height='14' fill='%s'/>"
                        + "<text x='%.0f' y='%1$d'>%s</text>%n",
                baseline,
                XmlEscapers.xmlContentEscaper().escape(row.work() + ", beside " + row.peer()),
                AXIS + Math.min(0, length),
                baseline - 11,
                Math.abs(length),
                length >= 0 ? "#2b7a9b" : "#c4502f",
                AXIS + Math.max(0, length) + 6,
                row.verdict());
    }

    @FormatMethod
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
