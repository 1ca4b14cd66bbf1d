# Run `mvn package` first.
FROM docker.io/library/eclipse-temurin:25-jdk-noble AS agent
COPY src/main/sh/agent /opt/elected/
COPY target/agent.jar /opt/elected/agent.d/
RUN /opt/elected/agent assemble

FROM docker.io/library/eclipse-temurin:25-jre-noble

# The libraries change least, so they have a layer of their own.
COPY target/quarkus-app/lib/ /opt/elected/lib/
COPY src/main/sh/ /opt/elected/
COPY target/quarkus-app/quarkus-run.jar /opt/elected/
COPY target/quarkus-app/quarkus/ /opt/elected/quarkus/
COPY target/quarkus-app/app/ /opt/elected/app/
COPY --from=agent /opt/elected/agent.d/ /opt/elected/agent.d/

ENV PATH=/opt/elected:$PATH
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/opt/elected/elected"]
CMD ["operator"]
