package io.redoubt.server.http;

import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.redoubt.raft.Threads;
import io.redoubt.server.admin.ClientStatistics;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.cluster.Member;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node serves over HTTP. It answers probes from the start, and the rest once it can. */
public final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int PATIENCE_SECONDS = 10;
  private static final Response STARTING = Response.line(SERVICE_UNAVAILABLE, "starting");

  private final Gate gate;

  /** Does all that may take long, so that probes never wait for it. */
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(Threads.named("http-worker"));

  /** Requests that come while a page is being made share it. Only the port's thread uses this. */
  private final Map<String, CompletableFuture<Response>> pages = new HashMap<>();

  private final HttpPort port;
  private volatile @Nullable Sources sources;
  private volatile @Nullable Response unready = STARTING;

  private record Sources(Admin admin, Supplier<Metrics> metrics, Survey survey) {}

  /** Binds the port. */
  public Monitor(InetSocketAddress address, @Nullable String password, @Nullable SSLContext tls)
      throws IOException {
    gate = new Gate(password);
    port = new HttpPort(address, tls, this::answer);
  }

  public void serve(Member member, Supplier<ClientStatistics> clients, Path directory) {
    // A node that nobody scrapes does not pay for loading Micrometer.
    Supplier<Metrics> metrics =
        Suppliers.memoize(() -> new Metrics(member.admin(), clients, directory));
    sources = new Sources(member.admin(), metrics, new Survey(member));
  }

  /** From now on the node is ready whenever every group's leader answers it. */
  public void started() {
    unready = null;
  }

  public void stopping() {
    unready = Response.line(SERVICE_UNAVAILABLE, "stopping");
  }

  private CompletableFuture<Response> answer(HttpRequest request) {
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      return completedFuture(Response.line(METHOD_NOT_ALLOWED, "only GET and HEAD"));
    }
    String path = new QueryStringDecoder(request.uri()).rawPath();
    return switch (path) {
      case "/livez" -> completedFuture(Response.line(OK, "alive"));
      case "/readyz" -> unready().orElseGet(() -> shared(path, Monitor::readiness));
      default -> {
        Response refusal = gate.refusal(request.headers());
        yield refusal == null ? guarded(path) : completedFuture(refusal);
      }
    };
  }

  private Optional<CompletableFuture<Response>> unready() {
    return Optional.ofNullable(unready).map(CompletableFuture::completedFuture);
  }

  private CompletableFuture<Response> guarded(String path) {
    return switch (path) {
      case "/" -> file("status.html", "text/html");
      case "/status.css" -> file("status.css", "text/css");
      case "/status.js" -> file("status.js", "text/javascript");
      case "/icon.svg" -> file("icon.svg", "image/svg+xml");
      case "/status.json" ->
          shared(path, node -> onWorker("application/json", () -> node.survey().json()));
      case "/metrics" ->
          shared(path, node -> onWorker(Metrics.MEDIA_TYPE, () -> node.metrics().get().scrape()));
      default -> completedFuture(Response.line(NOT_FOUND, "no such page"));
    };
  }

  private static CompletableFuture<Response> readiness(Sources node) {
    return node.admin()
        .usage()
        .handle(
            (usage, failure) ->
                failure == null
                    ? Response.line(OK, "ready")
                    : Response.line(SERVICE_UNAVAILABLE, "a group has no leader"));
  }

  private CompletableFuture<Response> onWorker(String mediaType, Supplier<String> body) {
    return CompletableFuture.supplyAsync(() -> Response.ok(mediaType, body.get()), worker);
  }

  private CompletableFuture<Response> shared(
      String path, Function<Sources, CompletableFuture<Response>> make) {
    Sources node = sources;
    if (node == null) {
      return completedFuture(STARTING);
    }
    CompletableFuture<Response> page = pages.get(path);
    if (page == null || page.isDone()) {
      page = make.apply(node).orTimeout(PATIENCE_SECONDS, SECONDS).exceptionally(Monitor::failed);
      pages.put(path, page);
    }
    return page;
  }

  private static Response failed(Throwable cause) {
    LOG.warn("Could not answer an HTTP request", cause);
    return Response.line(SERVICE_UNAVAILABLE, "no answer; see the node's log");
  }

  private static CompletableFuture<Response> file(String name, String mediaType) {
    try {
      String text = Resources.toString(Resources.getResource(Monitor.class, name), UTF_8);
      return completedFuture(Response.ok(mediaType, text));
    } catch (IOException e) {
      return completedFuture(failed(e));
    }
  }

  @Override
  public void close() {
    port.close();
    worker.shutdownNow();
  }
}
