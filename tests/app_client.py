"""The app as its page uses it, and two months of reviews."""

import time

from planted import CHARGED, CRASH, LATE, TASTY
from starlette.testclient import TestClient

COLD = ["The soup was cold", "My soup arrived cold", "The soup was stone cold"]


def lines(month, wordings, first):
    return [
        f"{first + n},2026-{month:02}-{n % 28 + 1:02},{('York', 'Hull')[n % 2]},"
        f"{5 if text in TASTY else 1 + n % 2},{text}."
        for n, text in enumerate(wordings)
    ]


def table(rows, header="review_id,date,shop,rating,review"):
    return "\n".join([header, *rows, ""]).encode()


MAY = lines(5, CHARGED * 4 + LATE * 3 + CRASH * 3 + TASTY * 4, 1000)
JUNE = lines(6, CHARGED + COLD * 5 + TASTY, 2000)


def may():
    return table(MAY)


class Client:
    def __init__(self, app, folder):
        self.folder = folder
        self.http = TestClient(
            app, "http://127.0.0.1:8642", headers={"Authorization": "Bearer secret"}
        )

    def project(self, id):
        return ProjectClient(self.http, id)

    def create(self, files):
        project = self.project(self.http.post("/api/projects", json={}).json()["id"])
        for name, content in files.items():
            project.upload(name, content)
        return project


class ProjectClient:
    def __init__(self, http, id):
        self.http, self.id = http, id

    def call(self, method, path="", body=None, status=200, **given):
        answer = self.http.request(method, f"/api/projects/{self.id}{path}", json=body, **given)
        assert answer.status_code == status, answer.text
        return answer.json()

    def get(self, path=""):
        return self.call("GET", path)

    def post(self, path, status=200, **body):
        return self.call("POST", path, body, status)

    def upload(self, name, content, status=200):
        return self.call("POST", "/files", None, status, params={"name": name}, content=content)

    def wait(self):
        while (project := self.get())["run"] and project["run"]["state"] == "running":
            time.sleep(0.05)
        return project

    def run(self, **layout):
        self.post("/run", **layout)
        assert self.wait()["run"] is None, self.get()["run"]

    def edit(self, op, status=200, **fields):
        return self.post(
            "/edits", status, revision=self.get()["revision"], edit={"op": op, **fields}
        )

    def step(self, way):
        return self.post(f"/{way}", revision=self.get()["revision"])

    def nodes(self):
        themes = self.get("/tree")["themes"]
        return {node["id"]: node for theme in themes for node in (theme, *theme["children"])}

    def quotes(self, words, **query):
        return self.post("/quotes", words=words, **query)["quotes"]

    def problem_of(self, words):
        return self.quotes(words)[0]["problem"]

    def export(self, kind, folder):
        export = self.post("/exports", kind=kind)
        path = folder / export["name"]
        path.write_bytes(self.http.get(export["url"]).content)
        return path
