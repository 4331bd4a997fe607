<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0}: %msg%n%ex{2}</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="console" />
  </root>
</configuration>
