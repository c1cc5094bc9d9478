<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- No parent, or importing this would also set the versions of the libraries that Turnout is built on. -->
  <groupId>dev.turnout</groupId>
  <artifactId>turnout-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of Turnout's libraries that belong together.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-wire</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-routing</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-prefill</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-ledger</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-delegation</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-langchain4j</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.turnout</groupId>
        <artifactId>turnout-spring-ai</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
