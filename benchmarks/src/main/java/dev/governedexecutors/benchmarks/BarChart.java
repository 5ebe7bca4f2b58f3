package dev.governedexecutors.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Groups of labelled horizontal bars on one scale, as SVG. It paints its own background, so it reads on any page. */
final class BarChart {
    private static final int WIDTH = 760;
    private static final int LEFT = 230;
    private static final int LONGEST = 370;
    private static final int ROW = 18;

    private final String title;
    private final Map<String, List<Bar>> groups = new LinkedHashMap<>();

    /** The figure is the text after the bar. Our bars stand out in colour. */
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
        StringBuilder body = new StringBuilder(text(16, 28, "font-size='15' font-weight='bold'", title));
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
                                bar.ours() ? "#2f81f7" : "#8c959f"))
                        .append(text(LEFT + length + 6, y, "text-anchor='start'", bar.figure()));
            }
        }
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img' font-family='sans-serif' font-size='12'>
                <title>%3$s</title>
                <style>@media (prefers-color-scheme: dark) { #page { fill: #0d1117 } text { fill: #e6edf3 } }</style>
                <rect id='page' width='%1$d' height='%2$d' fill='#ffffff'/>
                %4$s</svg>
                """, WIDTH, y + ROW, escaped(title), body);
    }

    private static String text(int x, int y, String attributes, String content) {
        return "<text x='" + x + "' y='" + y + "' " + attributes + ">" + escaped(content) + "</text>\n";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
