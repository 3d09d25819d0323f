# One image for every service. From the clone: docker build -f infra/Dockerfile -t cxrflow .
FROM python:3.11-slim-bookworm AS build
COPY . /source
# PyPI's PyTorch brings its CUDA libraries, so the same image trains on a GPU.
RUN python -m venv /opt/cxrflow && /opt/cxrflow/bin/pip install --no-cache-dir "/source[postgres,ray]"

FROM python:3.11-slim-bookworm
# On a GPU, PyTorch compiles the networks with it. Debian keeps no old versions to pin.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
# The owner of the store on the host.
ARG UID=10001
ARG GID=10001
RUN groupadd --non-unique --gid "$GID" cxrflow \
    && useradd --no-log-init --uid "$UID" --gid "$GID" --home-dir /srv/home --shell /usr/sbin/nologin cxrflow \
    && install -d -o "$UID" -g "$GID" -m 0700 /srv/home /srv/artifacts
COPY --from=build /opt/cxrflow /opt/cxrflow
ENV PATH=/opt/cxrflow/bin:$PATH
ENV HOME=/srv/home
# Not in /tmp, from which Docker lets nothing run.
ENV TORCHINDUCTOR_CACHE_DIR=/srv/home/.cache/inductor
ENV PYTHONUNBUFFERED=1
# cxrflow sets these for itself; Prefect's and MLflow's servers need them too.
ENV DO_NOT_TRACK=1
ENV MLFLOW_DISABLE_TELEMETRY=true
ENV PREFECT_SERVER_ANALYTICS_ENABLED=false
ENV RAY_USAGE_STATS_ENABLED=0
USER $UID:$GID
WORKDIR /srv/home
VOLUME /srv/home
CMD ["cxrflow", "--help"]
