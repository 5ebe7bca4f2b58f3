package dev.governedexecutors.benchmarks;

import java.util.Locale;

/** What the charts share. A chart paints its own background, so it reads on any page. */
final class Svg {
    static final int WIDTH = 760;

    private Svg() {}

    /** Ours stand out in colour. */
    static String fill(boolean ours) {
        return ours ? "#2f81f7" : "#8c959f";
    }

    static String page(String title, int height, CharSequence body) {
        return String.format(
                Locale.ROOT,
                """
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img' font-family='sans-serif' font-size='12'>
                <title>%3$s</title>
                <style>@media (prefers-color-scheme: dark) { #page { fill: #0d1117 } text { fill: #e6edf3 } }</style>
                <rect id='page' width='%1$d' height='%2$d' fill='#ffffff'/>
                %4$s%5$s</svg>
                """,
                WIDTH,
                height,
                escaped(title),
                text(16, 28, "font-size='15' font-weight='bold'", title),
                body);
    }

    static String text(int x, int y, String attributes, String content) {
        return "<text x='" + x + "' y='" + y + "' " + attributes + ">" + escaped(content) + "</text>\n";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
