<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%d{ISO8601} %-5p [%t] %c{0} - %m%n</pattern></encoder>
  </appender>
  <!-- For durability.sh, which must know why the last start failed. -->
  <appender name="errors" class="ch.qos.logback.core.FileAppender">
    <file>/tmp/peer-errors</file>
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter"><level>ERROR</level></filter>
    <encoder><pattern>%m%n</pattern></encoder>
  </appender>
  <logger name="org.apache.zookeeper.server.quorum.QuorumPeer"><appender-ref ref="errors"/></logger>
  <!-- These log every four-letter command, and the operator sends several a second. -->
  <logger name="org.apache.zookeeper.server.NIOServerCnxn" level="WARN"/>
  <logger name="org.apache.zookeeper.server.NettyServerCnxn" level="WARN"/>
  <root level="INFO"><appender-ref ref="console"/></root>
</configuration>
