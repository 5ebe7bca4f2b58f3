package dev.governedexecutors.autoconfigure.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.observed.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The manual and the IDE metadata say what the code does. */
class DescriptionsTest {
    private static final PoolSettings BUILT_IN = GovernedExecutor.builder("a").settings();

    /** Defaults that depend on the pool are told in words. */
    private static final List<Setting> DERIVED = List.of(
            Setting.MAX_SIZE,
            Setting.THREAD_NAME_PREFIX,
            Setting.SIZING_WAIT_TIME,
            Setting.SIZING_COMPUTE_TIME,
            Setting.TENANT_MDC_KEY);

    private final Page manual;

    DescriptionsTest() throws IOException {
        manual = Page.of("settings.md");
    }

    @Test
    void theMetadataDescribesEveryKeyWithItsDefault() throws IOException {
        List<Map<String, Object>> properties = JsonPath.read(
                Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")),
                "$.properties[?(@.name =~ /executors[.].*/)]");
        Map<String, Map<String, Object>> byName = new LinkedHashMap<>();
        properties.forEach(property -> byName.put((String) property.get("name"), property));
        List<String> expected = new ArrayList<>(List.of("executors.pools", "executors.requests"));
        Keys.GENERAL.forEach(key -> expected.add("executors." + key));
        Keys.OF_POOL.forEach(key -> expected.add("executors.defaults." + key));

        assertThat(byName.keySet()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(properties).allSatisfy(property -> assertThat(property).containsKey("description"));
        assertThat(byName.get("executors.pools").get("type").toString())
                .endsWith("," + byName.get("executors.defaults.kind").get("sourceType") + ">");
        assertThat(byName.get("executors.requests").get("type").toString())
                .endsWith("<" + ExecutorsProperties.Request.class.getName() + ">");
        assertThat(ExecutorsProperties.Request.class.getRecordComponents())
                .extracting(component -> Keys.ofRule(List.of(component.getName())))
                .isEqualTo(Keys.OF_RULE);
        for (Setting setting : Setting.values()) {
            Map<String, Object> property = byName.get("executors.defaults." + setting.key());
            assertThat(property.get("type"))
                    .isEqualTo((setting.takesNone() || setting.type() == Double.class ? String.class : setting.type())
                            .getName());
            assertThat(String.valueOf(property.get("defaultValue")))
                    .isEqualTo(DERIVED.contains(setting) ? "null" : BUILT_IN.text(setting));
        }
    }

    @Test
    void theManualListsEveryKeyWithItsDefault() {
        Map<String, String> defaults = new LinkedHashMap<>();
        Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| ([^|]+) \\|")
                .matcher(manual.text())
                .results()
                .forEach(row -> defaults.put(row.group(1), row.group(2)));
        List<String> expected = new ArrayList<>(Keys.OF_POOL);
        Keys.GENERAL.forEach(key -> expected.add("executors." + key));
        expected.addAll(List.of("executors.defaults", "executors.pools", "executors.requests"));

        assertThat(defaults.keySet()).containsExactlyInAnyOrderElementsOf(expected);
        for (Setting setting : Setting.values()) {
            if (!DERIVED.contains(setting)) {
                assertThat(defaults).containsEntry(setting.key(), "`" + BUILT_IN.text(setting) + "`");
            }
        }
    }

    @Test
    void theManualsExampleBindsAndItsVariableOverridesOneKey() {
        Written written = Written.yaml(manual.blocks("yaml").get(0))
                .variables(manual.blocks("sh")
                        .get(0)
                        .strip()
                        .replace("export ", "")
                        .split("\n", -1));

        assertThat(written.pools()).containsOnlyKeys("general", "month-end", "audit", "mail");
        assertThat(written.settings("month-end").maxSize()).isEqualTo(16);
        assertThat(written.settings("month-end").queueCapacity()).isEqualTo(400);
    }

    @Test
    void theManualsReportIsWhatItsWrongExampleGives() {
        List<SettingFault> faults =
                Written.yaml(manual.blocks("yaml").get(1)).bind().faults();

        assertThat(manual.blocks("text").get(0).strip()).isEqualTo(new WrongSettingsException(faults).getMessage());
    }
}
