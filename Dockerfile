FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends libclang-dev
WORKDIR /source
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
COPY migrations migrations
COPY benches benches
COPY tests tests
COPY python python
# The caches keep RocksDB from being compiled again for each change.
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --release --locked && cp target/release/phrasewise /usr/local/bin/

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends curl tini && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 phrasewise && install -d -o phrasewise /store
COPY --from=build /usr/local/bin/phrasewise /usr/local/bin/
USER phrasewise
ENV PHRASEWISE_STORE=/store PHRASEWISE_LISTEN=0.0.0.0:8080
VOLUME /store
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=3s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
# Process 1 ignores Ctrl-C unless it has a handler, which tini has.
ENTRYPOINT ["tini", "--", "phrasewise"]
CMD ["serve"]
