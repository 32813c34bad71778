import asyncio
import base64
import inspect
import io
import json
import tempfile
import threading
from concurrent.futures import CancelledError

import openpyxl
import pytest
from starlette.testclient import TestClient

import penumbral as pn
from penumbral.jobs import JOBS
from penumbral.web import app
from penumbral.web.form import job_forms
from penumbral.web.request import takes_file
from penumbral.web.stream import answer_lines
from tests.paths import INPUTS, LAPTOPS

PAGE = "http://127.0.0.1:8765"
SAVED = ("csv", "xlsx", "json")


@pytest.fixture
def client():
    return TestClient(app.create_app(), base_url=PAGE, headers={"Origin": PAGE})


def upload(content, name="data.csv"):
    return {"name": name, "content": base64.b64encode(content).decode()}


def request(content=None, job="rank", options=None, **files):
    data = upload(LAPTOPS.read_bytes() if content is None else content)
    return {"job": job, "options": options or {}, "files": {"data": data, **files}}


def ask(client, route, body):
    return json.loads(client.post(route, json=body).text.splitlines()[-1])


def error_of(answer):
    return "".join(part["text"] for part in answer["error"])


def test_the_preview_shows_cells_as_typed_and_how_columns_are_read(client):
    answer = ask(client, "/preview", request((INPUTS / "sets_awkward_names.csv").read_bytes()))
    assert answer["columns"][0]["cells"] == ["=1+1", "<b>R&D</b>", "007", "NA", "[red]50%_off"]
    assert [name for name, *_ in answer["uses"]] == ["item", "price", "range"]


def test_a_message_names_the_pages_field_and_keeps_the_preview(client):
    answer = ask(client, "/preview", request((INPUTS / "sets_outside_family.csv").read_bytes()))
    link = {"text": "“Family: spherical”", "options": [["family", "spherical"]]}
    assert link in answer["error"]
    assert (answer["height"], len(answer["columns"])) == (4, 5)


def test_sheets_are_listed_though_the_first_cannot_be_read(client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["item", "price"])
    book.create_sheet("Data")
    book.save(content)
    answer = ask(client, "/preview", request(content.getvalue()))
    assert "error" in answer
    assert answer["sheets"]["data"] == ["Sheet", "Data"]


@pytest.mark.parametrize(
    ("content", "option"),
    [
        *(((INPUTS / "saved" / f"forecast.{kind}").read_bytes(), "saved") for kind in SAVED),
        (b'{"format": 1, "patterns": {"names": []}}', "patterns"),
        (b'{"ranking": []}', None),
        (b"unique_id,ds,y,forecast\na,2024-01-01,3,4\n", None),
        (LAPTOPS.read_bytes(), None),
    ],
    ids=[*SAVED, "groups", "another result", "actual values", "data"],
)
def test_a_saved_file_is_told_by_its_content(client, content, option):
    home = ask(client, "/home", request(content))["home"]
    assert (home and home["option"]) == option


def test_no_option_that_applies_while_scoring_is_refused_there():
    (form,) = [job for job in job_forms() if job["name"] == "backtest"]
    applying = {field["name"] for field in form["fields"] if field["whileScoring"] != "set aside"}
    assert applying - set(inspect.signature(pn.read_series).parameters) == {
        "saved",
        "season_length",
    }
    forecast = pn.forecast(range(20), 2, model="naive")
    assert len(pn.backtest(range(22), saved=forecast, season_length=2).to_frame())


def test_the_workbook_holds_the_papers_ranking(client):
    weights = upload(b"criterion,weight\nspeed,3\ncost,1\nbattery,3\nstorage,2\nbuild,1\n", "w.csv")
    answer = ask(client, "/result.xlsx", request(weights=weights))
    sheet = openpyxl.load_workbook(io.BytesIO(base64.b64decode(answer["content"])))["Result"]
    assert (sheet["A2"].value, round(sheet["C2"].value, 4)) == ("Z2", 0.7399)


@pytest.mark.parametrize(
    ("job", "name"),
    [(job.name, entry.name) for job in JOBS.values() for entry in job.options if takes_file(entry)],
)
def test_no_option_opens_a_path(client, job, name):
    answer = ask(client, "/result.html", request(job=job, options={name: str(LAPTOPS)}))
    assert "opens no file" in error_of(answer)


def test_an_uploads_name_is_never_opened(client):
    body = request()
    body["files"]["data"] = upload(b"", str(LAPTOPS))
    assert "empty" in error_of(ask(client, "/preview", body))


@pytest.mark.parametrize("route", ["/../app.py", "/%2e%2e/app.py", "/series.csv/..", "/app.py"])
def test_only_listed_files_are_served(client, route):
    assert "def create_app" not in client.get(route).text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Host": "127.0.0.1.other.test", "Origin": "http://127.0.0.1.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/result.html", json=request(), headers=headers).status_code == 403


def test_a_post_without_an_origin_is_refused(client):
    del client.headers["Origin"]
    assert client.get("/").status_code == 200
    assert client.post("/result.html", json=request()).status_code == 403


def test_an_upload_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(app, "BODY_BYTES", 1000)
    refused = client.post("/result.html", json=request())
    assert refused.status_code == 413
    assert "MB" in error_of(refused.json())


@pytest.mark.parametrize("body", [[], {}, request(job="x"), request(options={"out": "a.csv"})])
def test_a_malformed_request_gets_a_message(client, body):
    assert "Reload" in error_of(ask(client, "/result.html", body))


def test_a_large_upload_needs_no_temporary_file(client, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    rows = "".join(f"{'item ' * 200}{row},{row % 7}.5,{row % 5}.5\n" for row in range(2000))
    assert "content" in ask(client, "/result.xlsx", request(f"item,a,b\n{rows}".encode()))


def test_a_long_job_reports_progress_lets_others_run_and_stops_when_abandoned():
    stopped = threading.Event()
    body = json.dumps(request()).encode()

    def endless(_, progress):
        try:
            while not stopped.wait(0.01):
                progress(1, 4)
        except CancelledError:
            stopped.set()
            raise

    async def watch():
        lines = answer_lines(endless, body)
        while json.loads(await anext(lines)) != {"progress": 0.25}:
            pass
        other = [line async for line in answer_lines(lambda *_: {"done": 1}, body)]
        await lines.aclose()
        return json.loads(other[-1])

    # On a thread of its own, because Playwright's fixtures keep a loop running on this one.
    outcome = []
    watcher = threading.Thread(target=lambda: outcome.append(asyncio.run(watch())), daemon=True)
    watcher.start()
    watcher.join(30)
    assert outcome == [{"done": 1}]
    assert stopped.wait(30)
