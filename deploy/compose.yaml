# Three nodes and three groups, with TLS and a generated password. See docs/deployment.md.
name: redoubt

x-image: &image
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    target: ${BUILD_TARGET:-compiled}
    args:
      - JRE_IMAGE

x-confined: &confined
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

x-node: &node
  <<: [*image, *confined]
  depends_on:
    secrets:
      condition: service_completed_successfully
  restart: unless-stopped
  # Time to hand leadership over and finish commands.
  stop_grace_period: 30s
  mem_limit: ${NODE_MEMORY:-1g}
  healthcheck:
    test: [CMD, env, JAVA_OPTS=-Xmx64m, redoubt, health]
    interval: 15s
    timeout: 15s
    start_period: 60s

x-settings: &settings
  JAVA_OPTS: ${NODE_JAVA_OPTS:-}
  REDOUBT_PEERS: n1=n1:8379,n2=n2:8379,n3=n3:8379
  REDOUBT_GROUPS: 3
  REDOUBT_CLUSTER_ENABLED: ${CLUSTER_ENABLED:-no}
  REDOUBT_CONFIG: /secrets/secrets.conf
  REDOUBT_TLS_CERT_FILE: /secrets/node.crt
  REDOUBT_TLS_KEY_FILE: /secrets/node.key
  REDOUBT_TLS_CA_CERT_FILE: /secrets/ca.crt
  # For the health check, and for commands such as "docker compose exec n1 redoubt status".
  REDOUBT_CACERT: /secrets/ca.crt
  REDOUBT_PASSWORD_FILE: /secrets/password

services:
  # Makes the secrets once, in a volume that nothing else mounts. The nodes get all but the CA's
  # key, and clients only the password and the CA's certificate.
  secrets:
    <<: [*image, *confined]
    entrypoint: [bash, -euc]
    command:
      - |
        redoubt secrets /authority --hosts n1,n2,n3,localhost,127.0.0.1
        # Running containers read these files, so only those that differ are written.
        share() {
          for file in "$${@:2}"; do
            [[ -f $$1/$$file && $$(<$$1/$$file) == "$$(</authority/$$file)" ]] ||
              cat /authority/$$file > $$1/$$file
          done
        }
        share /credentials password ca.crt
        umask 077
        share /secrets password ca.crt secrets.conf node.crt node.key
    healthcheck:
      disable: true
    volumes:
      - secrets:/authority
      - node-secrets:/secrets
      - credentials:/credentials

  n1:
    <<: *node
    environment:
      <<: *settings
      REDOUBT_ID: n1
      REDOUBT_ADVERTISE_RESP: 127.0.0.1:${N1_RESP_PORT:-6379}
      REDOUBT_ADVERTISE_GRPC: 127.0.0.1:${N1_GRPC_PORT:-7379}
    ports:
      - 127.0.0.1:${N1_RESP_PORT:-6379}:6379
      - 127.0.0.1:${N1_GRPC_PORT:-7379}:7379
      - 127.0.0.1:${N1_HTTP_PORT:-9379}:9379
    volumes:
      - n1:/data
      - node-secrets:/secrets:ro

  n2:
    <<: *node
    environment:
      <<: *settings
      REDOUBT_ID: n2
      REDOUBT_ADVERTISE_RESP: 127.0.0.1:${N2_RESP_PORT:-6380}
      REDOUBT_ADVERTISE_GRPC: 127.0.0.1:${N2_GRPC_PORT:-7380}
    ports:
      - 127.0.0.1:${N2_RESP_PORT:-6380}:6379
      - 127.0.0.1:${N2_GRPC_PORT:-7380}:7379
      - 127.0.0.1:${N2_HTTP_PORT:-9380}:9379
    volumes:
      - n2:/data
      - node-secrets:/secrets:ro

  n3:
    <<: *node
    environment:
      <<: *settings
      REDOUBT_ID: n3
      REDOUBT_ADVERTISE_RESP: 127.0.0.1:${N3_RESP_PORT:-6381}
      REDOUBT_ADVERTISE_GRPC: 127.0.0.1:${N3_GRPC_PORT:-7381}
    ports:
      - 127.0.0.1:${N3_RESP_PORT:-6381}:6379
      - 127.0.0.1:${N3_GRPC_PORT:-7381}:7379
      - 127.0.0.1:${N3_HTTP_PORT:-9381}:9379
    volumes:
      - n3:/data
      - node-secrets:/secrets:ro

  # It asks for no password, so its port is not published.
  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    depends_on: &credentials
      secrets:
        condition: service_completed_successfully
    restart: unless-stopped
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - credentials:/credentials:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    depends_on: *credentials
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /credentials/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/redoubt.json
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - ./monitoring/grafana-datasource.yml:/etc/grafana/provisioning/datasources/redoubt.yml:ro
      - ./monitoring/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/redoubt.yml:ro
      - ./monitoring/dashboard.json:/etc/grafana/dashboards/redoubt.json:ro
      - credentials:/credentials:ro
      - grafana:/var/lib/grafana

volumes:
  n1:
  n2:
  n3:
  secrets:
  node-secrets:
  credentials:
  prometheus:
  grafana:
