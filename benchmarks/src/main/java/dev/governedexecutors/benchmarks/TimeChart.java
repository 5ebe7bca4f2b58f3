package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Svg.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Small charts of a count for each second, on one scale, in rows and columns, as SVG. */
final class TimeChart {
    private static final int LEFT = 200;
    private static final int TOP = 64;
    private static final int GAP = 16;
    private static final int ROW = 54;
    private static final int HEIGHT = 46;

    private final String title;
    private final int shadedFrom;
    private final int shadedTo;
    private final Map<String, List<Series>> columns = new LinkedHashMap<>();

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Series(String label, double[] values, double[] best, boolean ours) {}

    TimeChart(String title, int shadedFrom, int shadedTo) {
        this.title = title;
        this.shadedFrom = shadedFrom;
        this.shadedTo = shadedTo;
    }

    void add(String column, Series series) {
        columns.computeIfAbsent(column, unused -> new ArrayList<>()).add(series);
    }

    String svg() {
        double largest = columns.values().stream()
                .flatMap(List::stream)
                .flatMapToDouble(series -> Arrays.stream(series.values()))
                .reduce(1, Math::max);
        int width = (Svg.WIDTH - LEFT) / columns.size() - GAP;
        StringBuilder body = new StringBuilder();
        int x = LEFT;
        int y = TOP;
        for (Map.Entry<String, List<Series>> column : columns.entrySet()) {
            body.append(text(x, TOP - 8, "font-weight='bold'", column.getKey()));
            y = TOP;
            for (Series series : column.getValue()) {
                body.append(x == LEFT ? text(LEFT - 8, y + HEIGHT / 2 + 4, "text-anchor='end'", series.label()) : "")
                        .append(panel(series, x, y, width, largest));
                y += ROW;
            }
            int seconds = column.getValue().get(0).values().length;
            for (int second = 0; second < seconds; second += 10) {
                body.append(text(x + width * second / seconds, y + 6, "text-anchor='middle'", second + " s"));
            }
            x += width + GAP;
        }
        String key = String.format(
                Locale.ROOT,
                "The incident is shaded, and the line is the best possible. Each row's scale is 0 to %.0f.",
                largest);
        return Svg.page(title, y + 44, body + text(16, y + 30, "text-anchor='start'", key));
    }

    private String panel(Series series, int x, int y, int width, double largest) {
        double second = (double) width / series.values().length;
        return String.format(
                Locale.ROOT,
                """
                <g transform='translate(%d %d)'>
                <rect x='%.1f' y='-%d' width='%.1f' height='%4$d' fill='#f85149' opacity='0.15'/>
                <path d='M0 0%sV0z' fill='%s'/>
                <path d='M0 0%s' fill='none' stroke='#bf8700'/>
                </g>
                """,
                x,
                y + HEIGHT,
                shadedFrom * second,
                HEIGHT,
                (shadedTo - shadedFrom) * second,
                steps(series.values(), second, largest),
                Svg.fill(series.ours()),
                steps(series.best(), second, largest));
    }

    private static String steps(double[] values, double second, double largest) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < values.length; i++) {
            path.append(String.format(
                    Locale.ROOT, "V%.0fH%.0f", -Math.min(1, values[i] / largest) * HEIGHT, (i + 1) * second));
        }
        return path.toString();
    }
}
