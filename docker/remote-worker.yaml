# Laid over docker-compose.yaml on a machine that runs only workers. They reach the other
# services through an SSH tunnel on this machine's loopback. See docs/cluster.md.
services:
  cpu-worker: &through-tunnel
    network_mode: host
    extra_hosts: ["api-server:127.0.0.1", "postgres:127.0.0.1", "redis:127.0.0.1"]
  gpu-worker: *through-tunnel
  gpu-worker-on-cpu: *through-tunnel
