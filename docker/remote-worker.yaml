# Laid over docker-compose.yaml on a machine that runs only workers. They reach the other
# services through an SSH tunnel on this machine's loopback. See docs/deployment.md.
x-through-tunnel: &through-tunnel
  network_mode: host
  extra_hosts: ["api-server:127.0.0.1", "postgres:127.0.0.1", "redis:127.0.0.1"]

services:
  # Replicas would share the host's name and answer each other's health checks, so one has all slots.
  cpu-worker:
    <<: *through-tunnel
    deploy: {replicas: 1}
    command:
      - sh
      - -c
      - >-
        exec airflow celery worker --queues default --celery-hostname cpu@%h --skip-serve-logs
        --concurrency $$((${CPU_WORKERS:-2} * ${CPU_WORKER_SLOTS:-2}))
  gpu-worker: *through-tunnel
  gpu-worker-on-cpu: *through-tunnel
