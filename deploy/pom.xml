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

  <artifactId>redoubt-distribution</artifactId>
  <packaging>pom</packaging>
  <description>With -Pdist: the directory target/redoubt, and an archive of it.</description>

  <dependencies>
    <dependency>
      <groupId>io.redoubt</groupId>
      <artifactId>redoubt-server</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>dist</id>
      <properties>
        <dist.home>${project.build.directory}/redoubt</dist.home>
        <dist.name>redoubt-${project.version}</dist.name>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete dir="${dist.home}"/>
                    <copy todir="${dist.home}">
                      <fileset dir="${project.basedir}/.." includes="bin/redoubt README.md docs/**"/>
                    </copy>
                    <chmod file="${dist.home}/bin/redoubt" perm="755"/>
                    <copy todir="${dist.home}/lib" flatten="true">
                      <restrict>
                        <path refid="maven.runtime.classpath"/>
                        <name name="*.jar"/>
                        <not>
                          <name name="*rocksdbjni-*"/>
                        </not>
                      </restrict>
                    </copy>
                    <!-- RocksDB's jar holds 15 platforms. Keep Linux and macOS, on x86-64 and ARM64. -->
                    <zip destfile="${dist.home}/lib/rocksdbjni.jar">
                      <zipfileset src="${org.rocksdb:rocksdbjni:jar}"
                                  includes="META-INF/** org/** *.md *-linux64.so *-linux-aarch64.so *.jnilib"/>
                    </zip>
                    <tar destfile="${project.build.directory}/${dist.name}.tar.gz" compression="gzip" longfile="posix">
                      <tarfileset dir="${dist.home}" prefix="${dist.name}" includes="bin/*" filemode="755"/>
                      <tarfileset dir="${dist.home}" prefix="${dist.name}" excludes="bin/*"/>
                    </tar>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
