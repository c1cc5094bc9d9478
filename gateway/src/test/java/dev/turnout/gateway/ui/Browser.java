package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.support.ui.FluentWait;

/** Chromium, from the PATH, with an empty home and environment and no way to look up another host. */
final class Browser implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("started successfully on port (\\d+)");

    private final Process chromedriver;
    final RemoteWebDriver driver;

    static Optional<Path> driverOnPath() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "chromedriver"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    Browser(Path home) throws IOException {
        ProcessBuilder command = new ProcessBuilder(driverOnPath().orElseThrow().toString(), "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        command.environment().putAll(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH")));
        chromedriver = command.start();
        String port = chromedriver
                .inputReader()
                .lines()
                .map(PORT::matcher)
                .filter(Matcher::find)
                .findFirst()
                .orElseThrow()
                .group(1);
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1400,1000",
                "--user-data-dir=" + home.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        try {
            driver = new RemoteWebDriver(
                    URI.create("http://127.0.0.1:" + port).toURL(),
                    new ImmutableCapabilities(
                            "goog:chromeOptions",
                            Map.of("args", flags),
                            "goog:loggingPrefs",
                            Map.of("browser", "SEVERE")),
                    false);
        } catch (RuntimeException e) {
            chromedriver.destroy();
            throw e;
        }
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The visible text of all that match, with each run of blanks as one space. */
    String text(String selector) {
        return run(
                        "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText).join(' ')",
                        selector)
                .toString()
                .replaceAll("\\s+", " ");
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Waits until these texts show there. */
    void see(String selector, String... texts) {
        eventually(() -> assertThat(text(selector)).as(selector).contains(texts));
    }

    void seeCount(String selector, int count) {
        eventually(() -> assertThat(count(selector)).as(selector).isEqualTo(count));
    }

    WebElement find(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)));
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)).click());
    }

    /** Clicks the first button or link there whose text begins so. */
    void press(String selector, String words) {
        String script =
                "return [...document.querySelectorAll(arguments[0])].find(each => each.innerText.startsWith(arguments[1]))";
        eventually(() -> {
            WebElement found = (WebElement) run(script, selector + " :is(button, a, summary)", words);
            assertThat(found).as(words + " in " + selector).isNotNull();
            found.click();
        });
    }

    /** Replaces what a field holds. */
    void type(String selector, CharSequence text) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    }

    void choose(String selector, String value) {
        click(selector + " option[value='" + value + "']");
    }

    /** Presses keys wherever the focus is. */
    void keys(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Errors in scripts and breaches of the content security policy, since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    void eventually(Runnable check) {
        new FluentWait<>(driver)
                .withTimeout(Duration.ofSeconds(30))
                .pollingEvery(Duration.ofMillis(40))
                .ignoring(AssertionError.class, WebDriverException.class)
                .until(unused -> {
                    check.run();
                    return true;
                });
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            chromedriver.destroy();
            chromedriver.onExit().join();
        }
    }
}
