package io.redoubt.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPackages(
              "io.redoubt.proto", "io.redoubt.raft", "io.redoubt.server", "io.redoubt.client");

  private static final String[] CORE =
      packages(
          "server.value server.keyspace server.channel server.wait server.lock server.script server.command server.machine");

  private static String[] packages(String names) {
    return Arrays.stream(names.split(" +", -1))
        .map(name -> "io.redoubt." + name + "..")
        .toArray(String[]::new);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proto           | proto
          client          | proto
          raft            | raft
          raft.log        | raft.log
          raft.lease      | raft.lease
          server.value    | proto.wire
          server.keyspace | proto.wire proto.slot server.value
          server.channel  | proto.wire
          server.wait     | proto.wire
          server.lock     | proto.wire server.wait
          server.script   | proto.wire
          server.script.lua | server.script.lua
          server.command  | proto.wire proto.slot server.value server.keyspace server.wait server.lock server.script server.channel
          server.machine  | proto server.value server.keyspace server.wait server.lock server.command server.script server.channel
          server.snapshot | proto raft.log server.value server.keyspace server.machine
          server.shard    | proto raft server.value server.keyspace server.wait server.lock server.command server.machine server.snapshot server.script server.channel
          server.backup   | proto raft server.value server.keyspace server.command server.machine server.snapshot server.shard
          server.transfer | proto raft.log server.machine server.backup.v1
          server.metrics  | proto server.command
          server.cluster  | proto server.metrics raft server.keyspace server.value server.command server.machine server.shard server.channel
          server.tls      | proto.auth raft.log raft.transport server.cluster
          server.admin    | proto server.metrics server.command server.cluster
          server.pubsub   | proto raft server.channel server.command
          server.resp     | proto server.metrics server.value server.command server.shard server.cluster server.admin server.channel server.pubsub
          server.grpc     | proto server.metrics raft.transport server.command server.shard server.cluster server.channel server.pubsub
          server.http     | proto raft server.command server.metrics server.shard server.cluster server.admin
          server          | proto raft
          """)
  void importsPointDownwards(String layer, String allowed) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(layer))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.redoubt..")
                .and(not(resideInAnyPackage(packages(layer + " " + allowed)))))
        .check(PRODUCT);
  }

  @Test
  void onePackageKnowsSofaJRaft() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.redoubt.raft.jraft")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.alipay..")
        .check(PRODUCT);
  }

  @Test
  void theCoreHasNoClockThreadSocketOrRandomnessOfItsOwn() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "identityHashCode", Object.class)
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class,
            Random.class,
            SplittableRandom.class,
            ThreadLocalRandom.class,
            SecureRandom.class,
            UUID.class,
            Executor.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.time..",
            "java.net..",
            "java.nio.file..",
            "java.nio.channels..",
            "io.netty..",
            "io.grpc..")
        .check(PRODUCT);
  }
}
