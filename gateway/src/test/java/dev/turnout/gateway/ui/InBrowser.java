package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Tests with a browser. Each fails if a script threw, or if the page broke its own content security policy. */
abstract class InBrowser {
    static Browser browser;

    @TempDir
    Path folder;

    Scene scene;

    @BeforeAll
    static void startBrowser(@TempDir Path home) throws IOException {
        assumeTrue(Browser.driverOnPath().isPresent(), "chromium and chromium-driver are not installed");
        browser = new Browser(home);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
            browser = null;
        }
    }

    void start(String routes) throws IOException {
        scene = new Scene(Files.createDirectory(folder.resolve("home")), routes);
    }

    void open(String path) {
        browser.driver.get(scene.gateway.origin + path);
    }

    @AfterEach
    void leave() {
        try (Scene ending = scene) {
            // A later gateway may get the same port, and with it this tab's key.
            browser.run("try { sessionStorage.clear() } catch {}");
            browser.driver.get("about:blank");
            assertThat(browser.complaints()).isEmpty();
        }
    }
}
