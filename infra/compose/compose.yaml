# Prefect and MLflow on PostgreSQL, the scheduler and its workers. ./make-env writes the .env that this needs.
name: cxrflow

x-service: &service
  image: cxrflow
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # A core dump would hold patients' data.
  ulimits: {core: 0}
  logging: {driver: local}

x-client: &client
  CXRFLOW_STORE: /srv/store
  PREFECT_API_URL: http://prefect:4200/api
  PREFECT_API_AUTH_STRING: cxrflow:${PREFECT_PASSWORD:?run ./make-env}
  MLFLOW_TRACKING_URI: http://mlflow:5000
  MLFLOW_TRACKING_USERNAME: cxrflow
  MLFLOW_TRACKING_PASSWORD: ${MLFLOW_PASSWORD:?run ./make-env}
  # Docker hands its client's proxy to every container.
  NO_PROXY: prefect,mlflow,localhost,127.0.0.1
  no_proxy: prefect,mlflow,localhost,127.0.0.1

# A missing folder is an error: Docker would otherwise make an empty one, owned by root.
x-store: &store
  {type: bind, source: "${STORE:?run ./make-env}", target: /srv/store, bind: {create_host_path: false}}
x-secret: &secret
  {type: bind, source: "${KEY_FOLDER:?run ./make-env}", target: /srv/secret, bind: {create_host_path: false}}

x-servers: &servers
  prefect: {condition: service_healthy}
  mlflow: {condition: service_healthy}

# A worker has the store, and neither the key nor the exports.
x-worker: &worker
  <<: *service
  command: [cxrflow, serve, --worker, training]
  environment: *client
  volumes: [*store]
  depends_on: *servers
  # PyTorch's loaders pass batches through shared memory.
  shm_size: 8gb
  stop_grace_period: 1m

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    user: postgres
    read_only: true
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: {driver: local}
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./make-env}
      PREFECT_DATABASE_PASSWORD: ${PREFECT_DATABASE_PASSWORD:?run ./make-env}
      MLFLOW_DATABASE_PASSWORD: ${MLFLOW_DATABASE_PASSWORD:?run ./make-env}
    volumes:
      - databases:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    networks: [databases]
    healthcheck:
      # Over TCP, which opens only once the databases are made.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      start_period: 2m

  prefect:
    <<: *service
    build:
      context: ../..
      dockerfile: infra/Dockerfile
      args: {UID: "${OWNER_UID:?run ./make-env}", GID: "${OWNER_GID:?run ./make-env}"}
    command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${PREFECT_DATABASE_PASSWORD}@postgres/prefect
      PREFECT_SERVER_API_AUTH_STRING: cxrflow:${PREFECT_PASSWORD}
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /srv/home/ui
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
    ports: ["127.0.0.1:4200:4200"]
    networks: [default, databases]
    depends_on: {postgres: {condition: service_healthy}}
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 4200); c.request('GET', '/api/health'); exit(c.getresponse().status != 200)"]
      interval: 10s
      start_period: 5m

  mlflow:
    <<: *service
    command:
      - mlflow
      - server
      - --app-name=basic-auth
      - --host=0.0.0.0
      - --port=5000
      - --workers=1
      - --allowed-hosts=mlflow:5000,localhost:*,127.0.0.1:*
      - --backend-store-uri=postgresql+psycopg2://mlflow@postgres/mlflow
      - --artifacts-destination=/srv/artifacts
    environment:
      # Not in the URI, since every user of the host can read a command line.
      PGPASSWORD: ${MLFLOW_DATABASE_PASSWORD}
      MLFLOW_AUTH_CONFIG_PATH: /srv/mlflow-auth.ini
      MLFLOW_AUTH_ADMIN_PASSWORD: ${MLFLOW_PASSWORD}
      MLFLOW_FLASK_SERVER_SECRET_KEY: ${MLFLOW_SECRET_KEY:?run ./make-env}
      # Features for language models, which start processes and download a catalogue.
      MLFLOW_ENABLE_AI_GATEWAY: "false"
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      MLFLOW_MODEL_CATALOG_URI: ""
    volumes:
      - artifacts:/srv/artifacts
      - ./mlflow-auth.ini:/srv/mlflow-auth.ini:ro
    ports: ["127.0.0.1:5000:5000"]
    networks: [default, databases]
    depends_on: {postgres: {condition: service_healthy}}
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5000); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
      interval: 10s
      start_period: 5m

  # Runs the nights itself, and leaves training to the workers. Its schedule is under [schedule] in cxrflow.toml.
  scheduler:
    <<: *service
    command: [cxrflow, serve, /srv/exports, --gpu-pool, training]
    environment:
      <<: *client
      CXRFLOW_KEY_FILE: /srv/secret/key
      CXRFLOW_WEBHOOK_URL: ${WEBHOOK_URL:-}
      CXRFLOW_PACS_USER: ${PACS_USER:-}
      CXRFLOW_PACS_PASSWORD: ${PACS_PASSWORD:-}
      CXRFLOW_PACS_TOKEN: ${PACS_TOKEN:-}
      TZ: ${TIME_ZONE:-UTC}
    volumes:
      - *store
      - *secret
      - type: bind
        source: ${EXPORTS:?run ./make-env}
        target: /srv/exports
        read_only: true
        bind: {create_host_path: false}
    depends_on: *servers
    stop_grace_period: 1m

  cpu-worker:
    <<: *worker
    profiles: [cpu]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    deploy: {resources: {reservations: {devices: [{driver: nvidia, count: all, capabilities: [gpu]}]}}}

  receiver:
    <<: *service
    profiles: [receiver]
    command: [cxrflow, receive, --listen, "0.0.0.0:11112", --allow, "${RECEIVER_ALLOW:-}"]
    environment:
      CXRFLOW_STORE: /srv/store
      CXRFLOW_KEY_FILE: /srv/secret/key
    volumes: [*store, *secret]
    ports: ["${RECEIVER_ADDRESS:-127.0.0.1}:11112:11112"]
    # It faces the hospital's network, so it cannot reach the other services.
    networks: [pacs]

volumes:
  databases:
  artifacts:

networks:
  databases: {internal: true}
  pacs:
