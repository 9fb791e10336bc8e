package io.redoubt.it.deploy;

import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.PortBinding;
import com.google.common.collect.Iterables;
import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.lifecycle.Startables;
import org.testcontainers.utility.MountableFile;

/** Three secured nodes from the project's image. Their volumes and published ports outlive them. */
final class ContainerCluster implements AutoCloseable {
  static final List<String> IDS = List.of("n1", "n2", "n3");
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Path run = Checkout.newRun("containers");
  private final Path secrets = run.resolve("secrets");
  private final Network network = Network.newNetwork();
  private final String image = buildImage();
  private final Map<String, Integer> ports = new HashMap<>();
  private final Map<String, GenericContainer<?>> nodes = new HashMap<>();
  private final List<GenericContainer<?>> clients = new ArrayList<>();

  ContainerCluster() {
    Child.run(
        Checkout.launcher().toString(),
        "secrets",
        secrets.toString(),
        "--hosts",
        "n1,n2,n3,127.0.0.1");
    IDS.forEach(id -> ports.put(id, Ports.next()));
  }

  private static String buildImage() {
    ImageFromDockerfile image =
        new ImageFromDockerfile()
            .withFileFromPath("Dockerfile", Checkout.root().resolve("deploy/Dockerfile"))
            .withFileFromPath(
                "deploy/target/redoubt", Checkout.root().resolve("deploy/target/redoubt"))
            .withTarget("prebuilt");
    String base = System.getenv("JRE_IMAGE");
    return (base == null ? image : image.withBuildArg("JRE_IMAGE", base)).get();
  }

  /** Makes new containers, and waits until their nodes are ready. */
  void start(List<String> ids) {
    ids.forEach(id -> nodes.put(id, node(id)));
    Startables.deepStart(ids.stream().map(nodes::get)).join();
  }

  /** Kills a node and removes its container. */
  void remove(String id) {
    nodes.remove(id).stop();
  }

  String ipAddress(String id) {
    return Iterables.getOnlyElement(
            nodes.get(id).getContainerInfo().getNetworkSettings().getNetworks().values())
        .getIpAddress();
  }

  /** Connects through the published port of n1 alone. */
  Redoubt connectFromHost() throws IOException {
    return Echo.connect(Ports.address(ports.get("n1")), secrets);
  }

  void startEcho() {
    GenericContainer<?> echo =
        container("echo")
            .withCopyFileToContainer(codeOf(Redoubt.class), "/app/sdk.jar")
            .withCopyFileToContainer(codeOf(Echo.class), "/app/tests")
            .withCreateContainerCmdModifier(create -> create.withEntrypoint("java"))
            .withCommand(
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                "/app/sdk.jar:/app/tests:/opt/redoubt/lib/*",
                Echo.class.getName())
            .waitingFor(Wait.forLogMessage("connected\n", 1).withStartupTimeout(PATIENCE));
    clients.add(echo);
    echo.start();
  }

  /** Starts a container that only takes up an address, which an engine might otherwise reuse. */
  void occupyAnAddress() {
    GenericContainer<?> idle =
        container("idle")
            .withCreateContainerCmdModifier(create -> create.withEntrypoint("sleep"))
            .withCommand("900");
    clients.add(idle);
    idle.start();
  }

  private GenericContainer<?> node(String id) {
    String published = Ports.address(ports.get(id));
    return container(id)
        .withEnv("JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1")
        .withCommand(
            "server --id %s --peers n1=n1:8379,n2=n2:8379,n3=n3:8379 --advertise-grpc %s"
                    .formatted(id, published)
                + " --config /secrets/secrets.conf --tls-ca-cert-file /secrets/ca.crt"
                + " --tls-cert-file /secrets/node.crt --tls-key-file /secrets/node.key")
        .withCreateContainerCmdModifier(
            create ->
                create
                    .getHostConfig()
                    .withBinds(Bind.parse(volume(id) + ":/data"))
                    .withPortBindings(PortBinding.parse(published + ":7379")))
        .waitingFor(Wait.forLogMessage(".* is ready.*", 1).withStartupTimeout(PATIENCE));
  }

  private GenericContainer<?> container(String name) {
    GenericContainer<?> container =
        new GenericContainer<>(image)
            .withNetwork(network)
            .withNetworkAliases(name)
            .withLogConsumer(
                line -> System.out.println(name + ": " + line.getUtf8String().strip()));
    for (String file : List.of("password", "secrets.conf", "ca.crt", "node.crt", "node.key")) {
      container.withCopyFileToContainer(
          MountableFile.forHostPath(secrets.resolve(file), 0444), "/secrets/" + file);
    }
    return container;
  }

  private static MountableFile codeOf(Class<?> type) {
    return MountableFile.forHostPath(
        type.getProtectionDomain().getCodeSource().getLocation().getPath());
  }

  private String volume(String id) {
    return "redoubt-" + run.getFileName() + "-" + id;
  }

  @Override
  public void close() {
    clients.forEach(GenericContainer::stop);
    nodes.values().forEach(GenericContainer::stop);
    network.close();
    IDS.forEach(id -> DockerClientFactory.lazyClient().removeVolumeCmd(volume(id)).exec());
  }
}
