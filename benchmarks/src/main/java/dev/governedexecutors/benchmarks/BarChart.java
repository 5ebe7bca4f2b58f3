package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Svg.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Groups of labelled horizontal bars on one scale, as SVG.  */
final class BarChart {
    private static final int LEFT = 230;
    private static final int LONGEST = 370;
    private static final int ROW = 18;

    private final String title;
    private final Map<String, List<Bar>> groups = new LinkedHashMap<>();

    /** The figure is the text after the bar. */
    record Bar(String label, double value, String figure, boolean ours) {}

    BarChart(String title) {
        this.title = title;
    }

    void add(String group, Bar bar) {
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(bar);
    }

    String svg() {
        double largest = groups.values().stream()
                .flatMap(List::stream)
                .mapToDouble(Bar::value)
                .reduce(Double.MIN_VALUE, Math::max);
        StringBuilder body = new StringBuilder();
        int y = 32;
        for (Map.Entry<String, List<Bar>> group : groups.entrySet()) {
            y += ROW + 10;
            body.append(text(16, y, "font-weight='bold'", group.getKey()));
            for (Bar bar : group.getValue()) {
                y += ROW;
                int length = Math.max(1, (int) Math.round(bar.value() / largest * LONGEST));
                body.append(text(LEFT - 8, y, "text-anchor='end'", bar.label()))
                        .append(String.format(
                                Locale.ROOT,
                                "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>\n",
                                LEFT,
                                y - 11,
                                length,
                                Svg.fill(bar.ours())))
                        .append(text(LEFT + length + 6, y, "text-anchor='start'", bar.figure()));
            }
        }
        return Svg.page(title, y + ROW, body);
    }
}
