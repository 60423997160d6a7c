import json
from pathlib import Path

from kit import Task, read_text, same, write_csv, write_text, write_xlsx
from tasks.common import inputs_kept, only, same_table, same_text


class HeadlineOfThePage(Task):
    tags = "en web serial easy"
    request = "What's the main heading (the h1) on {url}/today.html? Just its text, in special.txt"

    def site(self):
        write_text(
            "today.html",
            '<!doctype html><html><head><meta charset="utf-8"><title>Canteen</title></head><body>'
            '<h1 class="dish">Leek &amp; <em>potato</em> soup</h1><h2>Tomorrow</h2></body></html>',
        )

    def check(self):
        same(read_text("special.txt").strip(), "Leek & potato soup")

    def solve(self):
        write_text("special.txt", "Leek & potato soup\n")


class FlattenBikeStations(Task):
    tags = "zh web serial medium"
    request = (
        "接口 {url}/bikes.json 的 data.stations 是各个站点，name 是站名，stock.classic 和 "
        "stock.electric 是两种车的数量。做张 车辆.xlsx，就“站名”“总数”两列，总数是两种加起来"
    )
    stations = (("东门", 12, 3), ("图书馆", 0, 0), ("体育场北", 7, 20))

    def site(self):
        docks = [{"name": n, "stock": {"classic": c, "electric": e}} for n, c, e in self.stations]
        write_text("bikes.json", json.dumps({"code": 0, "data": {"stations": docks}}))

    def rows(self):
        return [("站名", "总数"), *((name, a + b) for name, a, b in self.stations)]

    def check(self):
        same_table("车辆.xlsx", self.rows())

    def solve(self):
        write_xlsx("车辆.xlsx", 车辆=self.rows())


class LogTheRiverOnce(Task):
    tags = "en web condition medium"
    request = (
        "I keep river levels in river.csv (date, metres). {url}/gauge.json has the latest, under "
        "those same two names. Add it to the bottom of my file, but only if that date isn't in "
        "there already, as I sometimes run this twice."
    )
    rows = (("date", "metres"), ("2024-10-01", 1.2), ("2024-10-02", 1.85), ("2024-10-03", 1.85))

    def site(self):
        write_text("gauge.json", json.dumps({"metres": 1.85, "date": "2024-10-03", "at": "Weir"}))

    def given(self):
        write_csv("river.csv", self.rows[:-1])

    def check(self):
        same_table("river.csv", self.rows, ordered=True, column_order=True)

    def solve(self):
        write_csv("river.csv", self.rows)


class FetchLinkedWorksheets(Task):
    tags = "en web nested hard"
    request = (
        "The course page {url}/course/index.html links to a bunch of things. Download every "
        "linked .txt into worksheets/ under its own file name, apart from those I've already got "
        "in there, which have my answers in. Then put how many you downloaded in fetched.txt, "
        "only the number."
    )
    fresh = ("course/files/week2.txt", "shared/reading.txt")

    def site(self):
        links = ("files/week1.txt", "files/week2.txt", "/shared/reading.txt", "about.txt.html")
        page = "".join(f'<li><a href="{link}">Open</a></li>' for link in links)
        write_text("course/index.html", f"<!doctype html><html><body><ul>{page}</ul></body></html>")
        for path in (*self.fresh, "course/files/week1.txt", "course/about.txt.html"):
            write_text(path, f"Questions of {path}\n")

    def given(self):
        write_text("worksheets/week1.txt", "My answers\n")

    def expected(self):
        return {f"worksheets/{Path(path).name}": f"Questions of {path}\n" for path in self.fresh}

    def check(self):
        inputs_kept(self)
        only([*self.expected(), "worksheets/week1.txt"])
        for path, text in self.expected().items():
            same_text(path, text)
        same(read_text("fetched.txt").strip(), "2")

    def solve(self):
        for path, text in self.expected().items():
            write_text(path, text)
        write_text("fetched.txt", "2\n")
