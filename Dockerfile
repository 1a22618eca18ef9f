# The full image has the compiler that better-sqlite3 needs where no binary of it can be downloaded.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
# The `prepare` script builds dist/.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /app/dist/cli.js /usr/local/bin/playhead
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build --chmod=755 /app/dist /app/dist
COPY --from=build --chown=node:node /app/examples /project

USER node
WORKDIR /project
ENV NODE_ENV=production PLAYHEAD_DATA=/data PLAYHEAD_LOG=json
VOLUME /data
EXPOSE 4680
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4680/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["playhead"]
CMD ["serve", "--host", "0.0.0.0"]
