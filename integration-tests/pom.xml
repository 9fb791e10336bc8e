<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.redoubt</groupId>
    <artifactId>redoubt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>redoubt-integration-tests</artifactId>
  <description>Tests on real clusters: comparison with Redis, client libraries and faults.</description>

  <dependencies>
    <dependency>
      <groupId>io.redoubt</groupId>
      <artifactId>redoubt-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.redoubt</groupId>
      <artifactId>redoubt-client</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx1g</argLine>
          <trimStackTrace>false</trimStackTrace>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Values of 512 MB and of ten million members, on nodes with the heap for them. -->
    <profile>
      <id>big</id>
      <properties>
        <it.test>BigValuesIT</it.test>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <big>true</big>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Only the two fault tests, for about two hours, with random seeds. -->
    <profile>
      <id>soak</id>
      <properties>
        <it.test>HistoryIT#promisesHoldUnderFaults,LockHistoryIT</it.test>
        <faults.runs>20</faults.runs>
        <faults.seconds>120</faults.seconds>
        <faults.seed>random</faults.seed>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <argLine>-Xmx2g</argLine>
              <systemPropertyVariables>
                <faults.runs>${faults.runs}</faults.runs>
                <faults.seconds>${faults.seconds}</faults.seconds>
                <faults.seed>${faults.seed}</faults.seed>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
