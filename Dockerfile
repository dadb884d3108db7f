FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
COPY --from=build /tmp/sheaf-*.tgz /tmp/
RUN npm install --global /tmp/sheaf-*.tgz \
  && rm -rf /tmp/sheaf-*.tgz /root/.npm \
  && install -d -o node -g node /data
USER node
# Lets glibc give back what Postgres and the embedder free when they sleep.
ENV MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=131072 MALLOC_TRIM_THRESHOLD_=1048576
ENV SHEAF_HOME=/data
VOLUME /data
EXPOSE 8317
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8317/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["sheaf", "serve", "--host", "0.0.0.0"]
