# Any base with Python 3.11 or later, and its venv module, will do.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /opt/hitormiss \
    && /opt/hitormiss/bin/pip install --no-cache-dir --constraint constraints.txt --upgrade pip \
    && /opt/hitormiss/bin/pip install --no-cache-dir --constraint constraints.txt --group serve
COPY . .
RUN /opt/hitormiss/bin/pip install --no-cache-dir --no-deps . \
    && /opt/hitormiss/bin/pip uninstall --yes pip

FROM ${BASE}
COPY --from=build /opt/hitormiss /opt/hitormiss
# A published port cannot reach the container's own loopback address.
ENV PATH=/opt/hitormiss/bin:/usr/local/bin:/usr/bin:/bin HITORMISS_HOST=0.0.0.0 HITORMISS_PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s \
    CMD ["python3", "-c", "import http.client, os; host = os.environ['HITORMISS_HOST']; link = http.client.HTTPConnection({'0.0.0.0': '127.0.0.1', '::': '::1'}.get(host, host), int(os.environ['HITORMISS_PORT']), 4); link.request('GET', '/health/ready'); raise SystemExit(link.getresponse().status != 200)"]
CMD ["hitormiss", "serve"]
