import json
from pathlib import Path

from kit import Task, new, read_text, same, write_csv, write_text
from tasks.common import absent, inputs_kept, same_items, same_table, same_text


class SaveTheFont(Task):
    tags = "en web serial easy"
    request = (
        "Could you download {url}/files/v3/body.woff for me? It should end up as fonts/main.woff"
    )
    data = b"wOFF" + bytes(range(256)) * 8

    def site(self):
        Path(new("files/v3/body.woff")).write_bytes(self.data)

    def check(self):
        same(Path("fonts/main.woff").read_bytes(), self.data)

    def solve(self):
        Path(new("fonts/main.woff")).write_bytes(self.data)


class LibraryNewsFeed(Task):
    tags = "zh web serial medium"
    request = (
        "图书馆的RSS在{url}/feed.xml，标题里带“讲座”的帮我整理成讲座.csv，要标题和链接两列"
    )
    items = (
        ("周六讲座：古籍修复", "https://example.com/news/1", "欢迎报名"),
        ("闭馆通知", "https://example.com/news/2", "当天讲座顺延"),
        ("亲子讲座 Q&A", "https://example.com/news?id=3&from=rss", "限二十人"),
    )

    def site(self):
        items = "".join(
            f"<item><title>{t}</title><link>{link}</link><description>{d}</description></item>\n"
            for t, link, d in self.items
        ).replace("&", "&amp;")
        write_text(
            "feed.xml",
            '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"><channel>'
            f"<title>讲座与公告</title><link>https://example.com/</link>\n{items}</channel></rss>\n",
        )

    def expected(self):
        return [("标题", "链接"), *(item[:2] for item in self.items if "讲座" in item[0])]

    def check(self):
        same_table("讲座.csv", self.expected())

    def solve(self):
        write_csv("讲座.csv", self.expected())


class FrostWarning(Task):
    tags = "en web condition medium"
    request = (
        '{url}/forecast.json has a list called nights, each with a "day" and a "low". If any low '
        "is below zero, write those days to cover_plants.txt, one per line in the order given. If "
        'none is, write "no frost" to relax.txt. Only ever one of the two files.'
    )

    def site(self):
        lows = (("Mon", 3), ("Tue", -0.5), ("Wed", 0), ("Thu", -4), ("Fri", 2))
        nights = [{"day": day, "low": low} for day, low in lows]
        write_text("forecast.json", json.dumps({"unit": "C", "nights": nights}))

    def check(self):
        absent("relax.txt")
        same_text("cover_plants.txt", "Tue\nThu")

    def solve(self):
        write_text("cover_plants.txt", "Tue\nThu\n")


class FollowTheNextPage(Task):
    tags = "en web nested hard"
    request = (
        'The tool library\'s list starts at {url}/tools/start.json. Each page has "items" (with '
        'name and available) and "next", the full address of the next page, or null on the last. '
        "Go through all of them and put the name of every tool whose available is true in "
        "borrow.txt, one per line, except ones I already have in mine.txt (also one per line)."
    )
    pages = (
        ("start", "k7", (("drill", True), ("ladder", False), ("saw", True))),
        ("k7", "c2", (("sander", False),)),
        ("c2", None, (("tile saw", True), ("hammer", True), ("jack", True))),
    )
    wanted = ("drill", "tile saw", "jack")

    def site(self):
        for page, after, tools in self.pages:
            items = [{"name": name, "available": free} for name, free in tools]
            link = after and f"{self.url}/tools/{after}.json"
            write_text(f"tools/{page}.json", json.dumps({"items": items, "next": link}))

    def given(self):
        write_text("mine.txt", "saw\nhammer\njack plane\n")

    def check(self):
        inputs_kept(self)
        same_items(read_text("borrow.txt").rstrip().splitlines(), self.wanted)

    def solve(self):
        write_text("borrow.txt", "\n".join(self.wanted))
