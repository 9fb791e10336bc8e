package io.redoubt.it.http;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium, headless, and unable to reach anything but loopback. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  /** Skips the test if Chromium or its driver is missing. */
  Browser(String url) {
    Optional<Path> chromium = Programs.find("chromium", null);
    Optional<Path> chromedriver = Programs.find("chromedriver", null);
    boolean installed = chromium.isPresent() && chromedriver.isPresent();
    String advice = "Skipping the status page: it needs chromium and chromedriver on the PATH";
    if (!installed) {
      System.err.println(advice);
    }
    assumeTrue(installed, advice);
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.get().toFile())
                .build(),
            new ChromeOptions()
                .setBinary(chromium.get().toFile())
                .addArguments(
                    "--headless",
                    // Its sandbox does not start as root, or in most containers.
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--disable-gpu",
                    "--no-proxy-server",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.HOST));
    driver.get(url);
  }

  void awaitText(String id, String text) {
    Poll.until(
        "#" + id + " to show " + text,
        () -> driver.findElement(By.id(id)).getText().contains(text));
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** Failed scripts, failed loads and breaches of the page's policy. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
