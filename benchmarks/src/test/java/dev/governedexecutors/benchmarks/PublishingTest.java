package dev.governedexecutors.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishingTest {

    @Test
    void aSectionIsAppendedOnceAndThenReplacedInPlace(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), "before\n");
        new MarkedSection(page, "a").write("A", "old");
        Files.writeString(page, Files.readString(page) + "after\n");
        new MarkedSection(page, "a").write("A", "new");

        assertThat(page).hasContent("before\n\n## A\n\n<!-- a:start -->\n\nnew\n\n<!-- a:end -->\nafter\n");
    }

    @Test
    void aPageWithOneMarkerIsLeftAlone(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), "<!-- a:start -->\nprose");

        assertThatThrownBy(() -> new MarkedSection(page, "a").write("A", "new")).hasMessageContaining("a:end");
        assertThat(page).hasContent("<!-- a:start -->\nprose");
    }

    @Test
    void aTableIsPaddedToItsWidestCells() {
        Table table = new Table(List.of("a", "bbb"));
        table.add(List.of("ccc", "d"));

        assertThat(table.markdown()).isEqualTo("| a   | bbb |\n| --- | --- |\n| ccc | d   |\n");
    }

    @Test
    void barsShareAScaleAndLabelsStayText() {
        BarChart chart = new BarChart("title");
        chart.add("one", new BarChart.Bar("a < b", 100, "100", true));
        chart.add("two", new BarChart.Bar("c", 50, "50", false));

        assertThat(chart.svg()).contains("a &lt; b", "width='370'", "width='185'");
    }
}
