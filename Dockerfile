# One image for every Airflow service in docker-compose.yaml.
FROM python:3.11-slim-trixie

ENV PATH=/opt/venv/bin:$PATH \
    VIRTUAL_ENV=/opt/venv \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    PYTHONUNBUFFERED=1 \
    TF_CPP_MIN_LOG_LEVEL=3 \
    TF_ENABLE_ONEDNN_OPTS=1 \
    PROTESTWIRE_CACHE=/opt/cache \
    HF_HOME=/opt/cache/huggingface \
    FSSPEC_CONFIG_DIR=/credentials/fsspec \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/venv/lib/python3.11/site-packages/protestwire/dags
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir uv==0.13.15

# Libraries first, so that a change to the code does not download them again.
WORKDIR /opt/source
COPY pyproject.toml requirements.txt requirements-gpu.txt ./
# Not only the queue `gpu` needs the models' extras: `cli` trains, and a run's first task checks for them.
RUN uv pip install -c requirements.txt -r pyproject.toml \
    --extra celery --extra train --extra baselines --extra remote
ARG EXTRA=""
# ONNX Runtime's two builds have the same files, so the one for CPUs must go first.
RUN test "$EXTRA" != gpu || \
    (uv pip uninstall onnxruntime && uv pip install -c requirements.txt -r requirements-gpu.txt)

COPY . .
RUN uv pip install --no-deps . && test -f "$AIRFLOW__CORE__DAGS_FOLDER/nightly_events.py"

# The ids of the host's user, who owns the mounted folders. A new volume takes the owner of /data.
ARG USER_ID=1000
ARG GROUP_ID=1000
RUN groupadd --non-unique --gid "$GROUP_ID" protestwire \
    && useradd --non-unique --no-log-init --create-home --uid "$USER_ID" --gid "$GROUP_ID" protestwire \
    && install -d -o "$USER_ID" -g "$GROUP_ID" /data /opt/cache \
    && ln -s /credentials/ssh /home/protestwire/.ssh
USER protestwire
WORKDIR /data

ARG PROTESTWIRE_CONDA_CHANNEL=""
RUN python -c "from protestwire import lang; lang.download_pipelines()" \
    && python -c "from protestwire.places.index import prepare; prepare()" \
    && rm -rf /opt/cache/packages

CMD ["protestwire", "--help"]
