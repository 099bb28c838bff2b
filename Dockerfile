FROM golang:1.27 AS build
ENV CGO_ENABLED=0
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /codemode ./cmd/codemode

# The base must have /bin/sh, which ends the upstream processes if codemode is killed.
FROM debian:stable-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home codemode \
    && install -d -m 700 -o codemode -g codemode /data
COPY --from=build /codemode /usr/local/bin/codemode
USER 10001:10001
ENV CODEMODE_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8080
# tini reaps the processes that upstreams leave behind.
ENTRYPOINT ["tini", "--", "codemode"]
CMD ["serve", "--http", ":8080"]
