import json

from kit import Task, read_pdf, read_text, same, write_csv, write_pdf, write_text
from tasks.common import absent, inputs_kept, only, same_items, same_table, same_text


class SaveTimetable(Task):
    tags = "en web serial easy"
    request = "download {url}/files/tt-2024-v3.pdf for me and call it ferry_times.pdf"
    pages = ("Weekday sailings", "Weekend sailings")

    def site(self):
        write_pdf("files/tt-2024-v3.pdf", self.pages)

    def check(self):
        same(tuple(read_pdf("ferry_times.pdf")), self.pages)

    def solve(self):
        write_pdf("ferry_times.pdf", self.pages)


class CoursesWithSeats(Task):
    tags = "zh web serial medium"
    request = (
        "{url}/api/courses.json 返回的 data.list 是课程列表，帮我把 seats 大于0的找出来，"
        "按 fee 从低到高排，只要 name 和 fee 两列，存成 可报名.csv"
    )
    rows = (("油画", 3, 1200), ("陶艺", 0, 300), ("合唱", 12, 80), ("摄影", 1, 650.5), ("太极", 0, 60))

    def site(self):
        courses = [dict(zip(("name", "seats", "fee"), row)) for row in self.rows]
        body = {"code": 0, "data": {"total": len(courses), "list": courses}}
        write_text("api/courses.json", json.dumps(body, ensure_ascii=False))

    def expected(self):
        return [("name", "fee"), *sorted((r[::2] for r in self.rows if r[1]), key=lambda r: r[1])]

    def check(self):
        same_table("可报名.csv", self.expected(), ordered=True)

    def solve(self):
        write_csv("可报名.csv", self.expected())


class FrostWarning(Task):
    tags = "en web condition medium"
    request = (
        "Do I need to cover the seedlings? Look at tonight.low in {url}/forecast.json. If it's "
        'below 2, write "cover up, low of " and the number to frost.txt. Otherwise don\'t make '
        'that file, just put "no frost" in all_clear.txt'
    )

    def site(self):
        forecast = {"today": {"low": 6, "high": 11}, "tonight": {"low": -1.5, "high": 4}}
        write_text("forecast.json", json.dumps(forecast))

    def check(self):
        absent("all_clear.txt")
        same_text("frost.txt", "cover up, low of -1.5")

    def solve(self):
        write_text("frost.txt", "cover up, low of -1.5\n")


class FetchManuals(Task):
    tags = "en web nested hard"
    request = (
        "tools.csv lists our machines. For each one whose in_use is yes, fetch "
        "{url}/manuals/MODEL.pdf (MODEL is the model column) and save it as manuals/MODEL.pdf. A "
        "few older ones aren't on the site any more. Carry on past those and list their models in "
        "not_found.txt, one per line."
    )
    rows = (
        ("Bandsaw", "BS-350", "yes"),
        ("Lathe", "L-70", "yes"),
        ("Planer", "PL-12", "no"),
        ("Pillar drill", "PD-16", "yes"),
        ("Grinder", "G-5", "no"),
        ("Sander", "SA-9", "yes"),
    )
    hosted = ("BS-350", "PL-12", "PD-16", "XR-1")

    def site(self):
        for model in self.hosted:
            write_pdf(f"manuals/{model}.pdf", [f"Manual for {model}"])

    def given(self):
        write_csv("tools.csv", [("machine", "model", "in_use"), *self.rows])

    def models(self, hosted):
        return [m for _, m, used in self.rows if used == "yes" and (m in self.hosted) == hosted]

    def check(self):
        inputs_kept(self)
        only([f"manuals/{model}.pdf" for model in self.models(hosted=True)])
        for model in self.models(hosted=True):
            same(read_pdf(f"manuals/{model}.pdf"), [f"Manual for {model}"])
        same_items(read_text("not_found.txt").rstrip().splitlines(), self.models(hosted=False))

    def solve(self):
        for model in self.models(hosted=True):
            write_pdf(f"manuals/{model}.pdf", [f"Manual for {model}"])
        write_text("not_found.txt", "\n".join(self.models(hosted=False)))
