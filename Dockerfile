FROM python:3.12-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY docs/model-card.md docs/
COPY src src
RUN python -m venv /opt/arde && /opt/arde/bin/pip install --no-cache-dir --prefer-binary ".[serve]"

FROM python:3.12-slim-bookworm
COPY --from=build /opt/arde /opt/arde
ENV PATH=/opt/arde/bin:$PATH
RUN useradd --uid 10001 --create-home arde && install -d -o arde -g arde /home/arde/.cache
# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/arde
# Downloaded encoders, and the models built from them.
VOLUME /home/arde/.cache
EXPOSE 8000
# The port is the one in the container's arguments. http.client, unlike urllib, never goes through
# a proxy that the environment names.
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-c", "import http.client, re, sys; ports = re.findall(r'--port\\W(\\d+)', open('/proc/1/cmdline').read()); c = http.client.HTTPConnection('127.0.0.1', int([8000, *ports][-1])); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["arde", "serve", "--host", "0.0.0.0"]
