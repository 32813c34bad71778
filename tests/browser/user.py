"""What a user does on the local page."""

from playwright.sync_api import expect

COMPILING = 120_000


def csv_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


class User:
    def __init__(self, page):
        self.page = page
        self.error = page.get_by_role("alert")
        self.report = page.frame_locator("#report")

    def wait(self):
        self.page.wait_for_selector("body:not([aria-busy])", timeout=COMPILING)

    def upload(self, file):
        self.page.set_input_files("#file", file)
        self.wait()

    def paste(self, text):
        self.page.fill("#paste", text)
        self.wait()

    def drop(self, *files, on="#drop", beside=0):
        self.page.locator(on).evaluate("target => target.scrollIntoView({ block: 'center' })")
        box = self.page.locator(on).bounding_box()
        x = box["x"] + box["width"] + beside if beside else box["x"] + box["width"] / 2
        self.drop_at(x, box["y"] + box["height"] / 2, *files)

    def drop_at(self, x, y, *files):
        """Drag files from outside the browser, with the events of a real drag."""
        place = {"x": x, "y": y}
        dragged = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, **place, "data": dragged})
        expect(self.page.locator(".zone", has_text=files[0].name)).to_have_count(1)
        self.wait()

    def example(self, label):
        with self.page.expect_request("**/preview"):
            self.page.locator("#examples").get_by_role("button", name=label).click()
        self.wait()

    def job(self, label):
        return self.page.get_by_role("radio", name=label, exact=True)

    def choose(self, label):
        self.job(label).click()
        self.wait()

    def field(self, label):
        """Find an option's control, under "More options" too."""
        self.page.locator("#more").evaluate("more => (more.open = true)")
        return self.page.locator("#form").get_by_label(label, exact=True)

    def use_of(self, column):
        return self.page.get_by_label(f"Use of {column}", exact=True)

    def result(self):
        expect(self.page.locator("#working")).to_be_hidden(timeout=COMPILING)
        assert not self.error.is_visible(), self.error.inner_text()
        expect(self.page.locator("#outdated")).to_be_hidden()
        self.report.locator("body[data-drawn]").wait_for()
        return self.report

    def run(self):
        self.page.click("#run")
        return self.result()

    def answer(self):
        return self.run().locator("#answer")

    def command(self):
        return self.run().locator("#command")

    def download(self, label):
        with self.page.expect_download(timeout=COMPILING) as saved:
            self.page.get_by_role("button", name=label, exact=True).click()
        return saved.value

    def save(self, label, folder):
        saved = self.download(label)
        saved.save_as(folder / saved.suggested_filename)
        return folder / saved.suggested_filename
