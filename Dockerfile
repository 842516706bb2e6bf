# The full image has the compiler that a dependency without a wheel needs.
FROM python:3.12-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY docs/model-card.md docs/
COPY src src
RUN python -m venv /opt/arde && /opt/arde/bin/pip install --no-cache-dir ".[serve]"

FROM python:3.12-slim-bookworm
COPY --from=build /opt/arde /opt/arde
ENV PATH=/opt/arde/bin:$PATH
RUN useradd --uid 10001 --create-home arde
# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/arde
EXPOSE 8000
# http.client, unlike urllib, never goes through a proxy that the environment names.
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-c", "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["arde", "serve", "--host", "0.0.0.0"]
