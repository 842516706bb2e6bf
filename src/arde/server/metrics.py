"""What Prometheus is told."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "arde_requests", "Requests to analyse.", ["status"], registry=registry
        )
        self.texts = Counter("arde_texts", "Texts analysed.", ["outcome"], registry=registry)
        self.seconds = Histogram("arde_request_seconds", "Time to answer.", registry=registry)
        self.in_flight = Gauge("arde_requests_in_flight", "Requests admitted.", registry=registry)
