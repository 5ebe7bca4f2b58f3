<configuration>
  <!-- Tests read the log through an appender of their own. -->
  <root level="INFO"/>
</configuration>
