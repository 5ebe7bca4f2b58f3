package dev.governedexecutors.autoconfigure.internal.page;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The browser and driver on PATH. Naming both keeps Selenium from downloading its own. */
final class Chromium {
    private Chromium() {}

    static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-dev-shm-usage", "--no-proxy-server", "--window-size=1200,900")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String... names) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseGet(() -> {
                    String why = "The live page cannot be tested: " + names[0] + " is not on PATH.";
                    if (Boolean.getBoolean("tests.skipNothing")) {
                        throw new AssertionError(why);
                    }
                    System.err.println(why);
                    return abort(why);
                });
    }
}
