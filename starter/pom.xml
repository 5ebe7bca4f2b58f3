<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.governedexecutors</groupId>
    <artifactId>governed-executors-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>governed-executors-spring-boot-starter</artifactId>
  <name>Governed Executors: Spring Boot starter</name>

  <properties>
    <automatic.module.name>dev.governedexecutors.starter</automatic.module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.governedexecutors</groupId>
      <artifactId>governed-executors-spring-boot-autoconfigure</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
      <version>${lowest.spring-boot.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${lowest.micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>context-propagation</artifactId>
      <version>${lowest.context-propagation.version}</version>
    </dependency>
  </dependencies>

  <!-- The starter is only its dependencies, but it is a jar, as Boot's own are, so that users need no <type>. -->
  <build>
    <resources>
      <resource>
        <directory>..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
