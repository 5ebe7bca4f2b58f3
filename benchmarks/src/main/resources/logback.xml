<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
