import json

from kit import Task, read_pdf, same, write_pdf, write_text
from tasks.common import absent, inputs_kept, only, same_table, same_text, write_table


class SaveTheTimetable(Task):
    tags = "en web serial easy"
    request = "Can you download {url}/files/tt-winter.pdf and keep it as travel/ferry times.pdf"
    pages = ("Winter sailings", "Fares")

    def site(self):
        write_pdf("files/tt-winter.pdf", self.pages)

    def check(self):
        same(tuple(read_pdf("travel/ferry times.pdf")), self.pages)

    def solve(self):
        write_pdf("travel/ferry times.pdf", self.pages)


class LecturesWithSeats(Task):
    tags = "zh web serial medium"
    request = (
        "图书馆的讲座接口是 {url}/api/lectures.json，列表在 data.list 里。seats 大于 0 的还能报，"
        "把这些的 title 和 seats 导到 可报名.xlsx，表头改成中文的 讲座、余位。"
    )
    rows = (("古籍修复", 12), ("亲子绘本", 0), ("手机摄影", 1), ("书法入门", 0), ("观鸟", 105))

    def site(self):
        items = [{"id": n, "title": t, "seats": s} for n, (t, s) in enumerate(self.rows, 1)]
        write_text("api/lectures.json", json.dumps({"code": 0, "data": {"list": items}}))

    def expected(self):
        return [("讲座", "余位"), *(row for row in self.rows if row[1])]

    def check(self):
        same_table("可报名.xlsx", self.expected())

    def solve(self):
        write_table("可报名.xlsx", self.expected())


class FrostWarning(Task):
    tags = "en web condition medium"
    request = (
        "{url}/forecast.json has tonight's low under tonight.low. When it's below 2, I want a "
        'frost.txt saying "Cover the seedlings, low of X" with that number for X. Otherwise a '
        'mild.txt saying "Nothing to do". Only ever one of the two.'
    )

    def site(self):
        forecast = {"today": {"low": 6, "high": 11}, "tonight": {"low": -1.5, "high": 4}}
        write_text("forecast.json", json.dumps(forecast))

    def check(self):
        absent("mild.txt")
        same_text("frost.txt", "Cover the seedlings, low of -1.5")

    def solve(self):
        write_text("frost.txt", "Cover the seedlings, low of -1.5\n")


class MinutesOfEveryCommittee(Task):
    tags = "en web nested hard"
    request = (
        "{url}/committees.json is a list of committees, each with a name and a list of papers "
        "(file, url, status). Download every paper whose status is final to papers/NAME/FILE, "
        "NAME being its committee. I don't want drafts, and if I already have a file at that "
        "spot leave mine alone, I've scribbled on it."
    )
    papers = (
        ("Parks", "march.pdf", "final"),
        ("Parks", "april.pdf", "final"),
        ("Parks", "may.pdf", "draft"),
        ("Road Safety", "march.pdf", "final"),
        ("Road Safety", "budget.pdf", "final"),
        ("Libraries", "june.pdf", "draft"),
    )

    def site(self):
        committees = {"Allotments": []}
        for index, (name, file, status) in enumerate(self.papers):
            write_pdf(f"docs/{index}.pdf", [f"{name} {file}"])
            paper = {"file": file, "url": f"{self.url}/docs/{index}.pdf", "status": status}
            committees.setdefault(name, []).append(paper)
        listing = [{"name": name, "papers": papers} for name, papers in committees.items()]
        write_text("committees.json", json.dumps(listing))

    def given(self):
        write_pdf("papers/Parks/march.pdf", ["My notes"])

    def expected(self):
        final = {f"papers/{n}/{f}": [f"{n} {f}"] for n, f, s in self.papers if s == "final"}
        return final | {"papers/Parks/march.pdf": ["My notes"]}

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, pages in self.expected().items():
            same(read_pdf(path), pages)

    def solve(self):
        for path, pages in self.expected().items():
            write_pdf(path, pages)
