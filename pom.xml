<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.governedexecutors</groupId>
  <artifactId>governed-executors-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Governed Executors</name>
  <description>Bounded, named, instrumented thread pools for Spring Boot</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>autoconfigure</module>
    <module>starter</module>
    <module>sample-app</module>
    <module>integration</module>
    <module>benchmarks</module>
    <module>stress</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <spring-boot.version>4.2.0</spring-boot.version>
    <!-- Gradle gives an application the highest version that any POM names, so ours name those of Boot 3.5.0. -->
    <lowest.spring-boot.version>3.5.0</lowest.spring-boot.version>
    <lowest.micrometer.version>1.15.0</lowest.micrometer.version>
    <lowest.context-propagation.version>1.1.3</lowest.context-propagation.version>
    <lowest.slf4j.version>2.0.17</lowest.slf4j.version>
    <lowest.jspecify.version>1.0.0</lowest.jspecify.version>
    <!-- The date of every entry in every jar, so that the same sources give the same bytes. -->
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- A module that is installed names itself; one that skips the install gets no sources or Javadoc jar. -->
    <automatic.module.name>dev.governedexecutors.unpublished</automatic.module.name>
    <maven.install.skip>false</maven.install.skip>
    <transmittable-thread-local.version>2.14.5</transmittable-thread-local.version>
    <archunit.version>1.5.1</archunit.version>
    <!-- The last Error Prone that runs on JDK 17. -->
    <error-prone.version>2.42.0</error-prone.version>
    <nullaway.version>0.14.4</nullaway.version>
    <error-prone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.*</error-prone.flags>
    <!-- Tests are short-lived, so the optimising compiler costs more than it gives. Those that weigh the
         heap need a full collection to leave no dead space. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MarkSweepAlwaysCompactCount=1</argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>${archunit.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${automatic.module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <redirectTestOutputToFile>true</redirectTestOutputToFile>
            <properties>
              <configurationParameters>junit.jupiter.execution.timeout.default = 120 s</configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-maven-plugin</artifactId>
          <version>${spring-boot.version}</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <parameters>true</parameters>
          <failOnWarning>true</failOnWarning>
          <compilerArgs>
            <!-- The two left out speak of other people's class files and processors. -->
            <arg>-Xlint:all,-processing,-classfile</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>${error-prone.version}</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>${nullaway.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${error-prone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.governedexecutors</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- Tests of a pool submit many tasks whose futures are beside the point. -->
                <arg>${error-prone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true -Xep:FutureReturnValueIgnored:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The installed POMs have no parent and import no BOM, so they manage none of an application's versions. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <configuration>
          <flattenMode>oss</flattenMode>
          <outputDirectory>${project.build.directory}</outputDirectory>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.3.1</version>
        <configuration>
          <skipSource>${maven.install.skip}</skipSource>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <skip>${maven.install.skip}</skip>
          <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
          <!-- A comment need not repeat each parameter in a tag. -->
          <doclint>all,-missing</doclint>
          <failOnWarnings>true</failOnWarnings>
          <quiet>true</quiet>
          <notimestamp>true</notimestamp>
          <detectOfflineLinks>false</detectOfflineLinks>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- `mvn -Psample` compiles and starts the sample service, and installs nothing. -->
    <profile>
      <id>sample</id>
      <properties>
        <maven.test.skip>true</maven.test.skip>
        <!-- sample-app alone overrides this. -->
        <spring-boot.run.skip>true</spring-boot.run.skip>
      </properties>
      <build>
        <defaultGoal>compile spring-boot:run</defaultGoal>
      </build>
    </profile>
    <!-- `mvn -Pmonth-end` runs the sample's month-end scenario: sample-app's profile of this name chooses the main class. -->
    <profile>
      <id>month-end</id>
      <properties>
        <maven.test.skip>true</maven.test.skip>
        <spring-boot.run.skip>true</spring-boot.run.skip>
      </properties>
      <build>
        <defaultGoal>compile spring-boot:run</defaultGoal>
      </build>
    </profile>
  </profiles>
</project>
