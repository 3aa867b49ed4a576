# protestwire on several workers. `make cluster` writes .env and starts it. See docs/deployment.md.
name: protestwire

x-environment: &environment
  PROTESTWIRE_HOME: /data
  PROTESTWIRE_INBOX: /inbox
  PROTESTWIRE_DATABASE_URL: postgresql://protestwire:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/protestwire
  PROTESTWIRE_MODEL: ${PROTESTWIRE_MODEL:-}
  PROTESTWIRE_CODER: ${PROTESTWIRE_CODER:-}
  PROTESTWIRE_SCHEDULE: ${PROTESTWIRE_SCHEDULE:-}
  PROTESTWIRE_RETRAIN_SCHEDULE: ${PROTESTWIRE_RETRAIN_SCHEDULE:-}
  PROTESTWIRE_SCREEN: ${PROTESTWIRE_SCREEN:-}
  PROTESTWIRE_RETRAIN_SPEC: ${PROTESTWIRE_RETRAIN_SPEC:-}
  PROTESTWIRE_EVALUATE_SCHEDULE: ${PROTESTWIRE_EVALUATE_SCHEDULE:-}
  PROTESTWIRE_COLLECT_SCHEDULE: ${PROTESTWIRE_COLLECT_SCHEDULE:-}
  PROTESTWIRE_CONTACT: ${PROTESTWIRE_CONTACT:-}
  PROTESTWIRE_USERS: ${PROTESTWIRE_USERS:-}
  PROTESTWIRE_CONDA_CHANNEL: ${PROTESTWIRE_CONDA_CHANNEL:-}
  no_proxy: api-server,127.0.0.1,${no_proxy:-localhost}

  AIRFLOW_HOME: /data/airflow
  AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET_KEY:?run make .env}
  AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?run make .env}
  AIRFLOW__CORE__AUTH_MANAGER: protestwire.launcher.auth_manager.AuthManager
  AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?run make .env}
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
  AIRFLOW__CORE__EXECUTOR: CeleryExecutor
  AIRFLOW__CORE__LOAD_EXAMPLES: "False"
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /data/airflow/passwords.json
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: admin:admin${PROTESTWIRE_USERS:+,}${PROTESTWIRE_USERS:-}
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://protestwire:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/protestwire?options=-csearch_path%3Dprotestwire_airflow
  # Nothing here uses the asynchronous engine, which would need a second driver.
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC: ""
  AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make .env}@redis:6379/0
  AIRFLOW__CELERY__SYNC_PARALLELISM: "1"
  # A worker imports these once, and its tasks inherit them.
  AIRFLOW__CELERY__EXTRA_CELERY_CONFIG: >-
    {"imports": ["protestwire.launcher.wiring", "protestwire.stages.merge", "spacy"]}
  # The defaults, one and five seconds, are too short for a busy machine.
  AIRFLOW__CELERY__OPERATION_TIMEOUT: "30"
  AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT: "30"
  # The pools alone limit tasks. A limit that the DAGs share would let a backfill take it all.
  AIRFLOW__CORE__MAX_ACTIVE_TASKS_PER_DAG: "1024"
  AIRFLOW__CORE__PARALLELISM: "1024"
  # 72 hours. Redis hands out again any task that lasts longer, and a backfill's or a training may last 48.
  AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: "259200"
  # So it is these that bring back the tasks of a killed worker or scheduler.
  AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: "60"
  AIRFLOW__SCHEDULER__ORPHANED_TASKS_CHECK_INTERVAL: "15"
  # A task may wait for a slot behind a long one. Its token expires with this timeout, so the
  # scheduler must be quick to queue it afresh.
  AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT: "3600"
  AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT_CHECK_INTERVAL: "10"

x-build-arguments: &build-arguments
  USER_ID: ${USER_ID:-1000}
  GROUP_ID: ${GROUP_ID:-1000}
  PROTESTWIRE_CONDA_CHANNEL: ${PROTESTWIRE_CONDA_CHANNEL:-}

# A misspelt folder must be an error, not a new and empty archive.
x-folder: &folder
  type: bind
  bind: {create_host_path: false}

x-service: &service
  restart: unless-stopped
  logging: {driver: local}

x-airflow: &airflow
  <<: *service
  build: {context: ., args: *build-arguments}
  init: true
  environment: *environment
  # AWS_*, FSSPEC_*, HF_TOKEN, https_proxy and the like.
  env_file: [{path: cluster/credentials/env, required: false}]
  volumes:
    # Holds the tasks' logs, which is how the UI reads them.
    - home:/data
    - cache:/opt/cache
    - ./cluster/credentials:/credentials:ro
    - {<<: *folder, source: "${MODELS_FOLDER:?run make .env}", target: /data/models}
    # collect_news writes here.
    - {<<: *folder, source: "${INBOX_FOLDER:?run make .env}", target: /inbox}
    - {<<: *folder, source: "${ARCHIVE_FOLDER:?run make .env}", target: /archive, read_only: true}
  depends_on:
    api-server: {condition: service_healthy}
    redis: {condition: service_healthy}

x-quick-check: &quick-check {interval: 5s, timeout: 10s, retries: 12, start_period: 5m}
# These import Airflow, which takes seconds.
x-slow-check: &slow-check {interval: 2m, timeout: 1m, retries: 3, start_period: 5m}

x-worker: &worker
  <<: *airflow
  healthcheck:
    <<: *slow-check
    test:
      - CMD-SHELL
      - >-
        celery --app airflow.providers.celery.executors.celery_executor.app
        inspect ping --timeout 20 --destination "$$WORKER_NAME@$$(uname -n)"

# Two slots: one for the pool `gpu`, one for `backfill_gpu`.
x-gpu-queue: &gpu-queue
  <<: *worker
  command: airflow celery worker --queues gpu --concurrency 2 --celery-hostname gpu@%h --skip-serve-logs
  environment: &gpu-queue-environment
    <<: *environment
    WORKER_NAME: gpu
    TF_FORCE_GPU_ALLOW_GROWTH: "true"

services:
  postgres:
    <<: *service
    image: postgres:18
    # The last two release the locks of a worker that has vanished.
    command: >-
      postgres -c max_connections=300 -c shared_buffers=256MB -c work_mem=32MB -c random_page_cost=1.5 -c jit=off
      -c tcp_keepalives_idle=60 -c client_connection_check_interval=10s
    environment:
      POSTGRES_USER: protestwire
      POSTGRES_DB: protestwire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
      # As in the embedded server, so that text sorts the same.
      POSTGRES_INITDB_ARGS: -E UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    # From version 18 the image keeps its data in 18/docker below this folder.
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 1gb
    stop_grace_period: 1m
    healthcheck:
      <<: *quick-check
      # Over TCP: the server that initialises the database answers on the socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, protestwire]

  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?run make .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make .env}
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *quick-check
      test: [CMD, redis-cli, -e, -p, "6379", ping]

  setup:
    <<: *airflow
    restart: "no"
    command: >-
      python -m protestwire.launcher.cluster --cpu-workers ${CPU_WORKERS:-2}
      --cpu-worker-slots ${CPU_WORKER_SLOTS:-2} --remote-cpu-slots ${REMOTE_CPU_SLOTS:-0}
    environment:
      <<: *environment
      PROTESTWIRE_AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?run make .env}
    depends_on:
      postgres: {condition: service_healthy}

  api-server:
    <<: *airflow
    command: airflow api-server --host 0.0.0.0 --port 8080
    ports: ["127.0.0.1:${AIRFLOW_PORT:-8080}:8080"]
    depends_on:
      setup: {condition: service_completed_successfully}
    healthcheck:
      <<: *quick-check
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8080/api/v2/version")

  dag-processor:
    <<: *airflow
    command: airflow dag-processor
    healthcheck:
      <<: *slow-check
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  scheduler:
    <<: *airflow
    command: airflow scheduler --skip-serve-logs
    healthcheck:
      <<: *slow-check
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  cpu-worker:
    <<: *worker
    command: airflow celery worker --queues default --concurrency ${CPU_WORKER_SLOTS:-2} --celery-hostname cpu@%h --skip-serve-logs
    environment:
      <<: *environment
      WORKER_NAME: cpu
    deploy:
      replicas: ${CPU_WORKERS:-2}

  gpu-worker:
    <<: *gpu-queue
    profiles: [nvidia]
    build:
      context: .
      args: {<<: *build-arguments, EXTRA: gpu}
    environment:
      <<: *gpu-queue-environment
      PROTESTWIRE_DEVICE: gpu
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  gpu-worker-on-cpu:
    <<: *gpu-queue
    profiles: [no-gpu]

  # Idle, for `docker compose exec cli protestwire ...`.
  cli:
    <<: *airflow
    command: sleep infinity
    environment:
      <<: *environment
      PROTESTWIRE_AIRFLOW_URL: http://api-server:8080
      PROTESTWIRE_AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?run make .env}

volumes:
  cache:
  home:
  postgres:
  redis:
