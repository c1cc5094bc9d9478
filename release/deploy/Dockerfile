# From the project's root: docker build --file release/deploy/Dockerfile --tag turnout .
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mkdir /opt/turnout && tar -xzf "$(release/build --runtime)" --strip-components 1 -C /opt/turnout

FROM debian:stable-slim
COPY --from=build /opt/turnout /opt/turnout
ENV PATH=/opt/turnout/bin:$PATH TURNOUT_HOME=/var/lib/turnout TURNOUT_JAVA_OPTS=-XX:MaxRAMPercentage=60
# The first run writes the cache for quick starts, which the service's user could not.
RUN turnout --version && useradd --system --create-home --home-dir /var/lib/turnout turnout
USER turnout
VOLUME /var/lib/turnout
EXPOSE 4000
ENTRYPOINT ["turnout"]
CMD ["serve", "--config", "/etc/turnout/routes.toml", "--host", "0.0.0.0"]
