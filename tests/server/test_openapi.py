"""What /docs offers to send."""

import requests


def test_every_example_is_answered_with_each_choice_of_operation(serve):
    url, statuses = serve(), []
    for path, methods in requests.get(f"{url}/openapi.json").json()["paths"].items():
        operation = methods.get("post", {})
        targets = [
            {parameter["name"]: choice}
            for parameter in operation.get("parameters", ())
            if parameter["in"] == "header"
            for choice in parameter["schema"]["enum"]
        ]
        for kind, body in operation.get("requestBody", {}).get("content", {}).items():
            if body["schema"].get("format") != "binary":
                for headers in targets or [{}]:
                    headers = headers | {"Content-Type": kind}
                    response = requests.post(url + path, json=body["example"], headers=headers)
                    statuses.append(response.status_code)
    assert statuses == [200] * 12
