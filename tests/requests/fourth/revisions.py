from kit import (
    Task,
    Turn,
    names,
    read_pdf,
    read_photo,
    same,
    write_csv,
    write_pdf,
    write_photo,
    write_text,
    write_xlsx,
)
from PIL import ImageOps
from tasks.common import (
    absent,
    inputs_kept,
    rearrange,
    rearranged,
    same_pictures,
    same_table,
    totals,
    write_pictures,
    write_table,
)


def picture_turn(task, request, expected, instead_of=()):
    """`expected()` maps each output path to its picture."""

    def check():
        inputs_kept(task)
        same_pictures(expected())
        for path in instead_of:
            absent(path)

    return Turn(request, check, lambda: write_pictures(expected()))


def table_turn(task, request, path, rows, instead_of=None, **rules):
    def check():
        inputs_kept(task)
        same_table(path, rows, **rules)
        if instead_of:
            absent(instead_of)

    return Turn(request, check, lambda: write_table(path, rows))


def file_turn(task, request, **pairs):
    return Turn(request, lambda: rearranged(task, **pairs), lambda: rearrange(**pairs))


class FlipRatherThanTurn(Task):
    tags = "en images serial revision easy"

    def given(self):
        write_photo("slide.png", 720, 480)

    def turns(self):
        return [
            picture_turn(
                self,
                "slide.png got scanned upside down, rotate it 180 and save as fixed.png",
                lambda: {"fixed.png": read_photo("slide.png").rotate(180)},
            ),
            picture_turn(
                self,
                "now the writing's backwards. Forget rotating, just flip it top to bottom",
                lambda: {"fixed.png": ImageOps.flip(read_photo("slide.png"))},
            ),
        ]


class DishPicturesForDelivery(Task):
    tags = "zh images loop revision medium"

    def given(self):
        write_photo("菜品/牛肉面.jpg", 1200, 800)
        write_photo("菜品/凉皮.jpg", 700, 1000, tint=100)
        write_photo("菜品/豆浆.jpg", 900, 900, tint=200)

    def squares(self, folder, prefix="", side=None):
        pictures = {}
        for name in names("菜品"):
            photo = read_photo(f"菜品/{name}")
            pictures[f"{folder}/{prefix}{name}"] = ImageOps.fit(photo, (min(photo.size),) * 2)
        return {path: p.resize((side, side)) if side else p for path, p in pictures.items()}

    def turns(self):
        return [
            picture_turn(
                self,
                "外卖平台要方图。菜品 里每张照片都按短边居中裁成正方形，不缩放，同名放进 方图 里",
                lambda: self.squares("方图"),
            ),
            picture_turn(
                self,
                "平台提示尺寸不统一，裁完再都缩成 600×600",
                lambda: self.squares("方图", side=600),
            ),
            picture_turn(
                self,
                "别放 方图 了，换到 上传 文件夹，名字前面都加个“新品_”",
                lambda: self.squares("上传", "新品_", 600),
                instead_of=[f"方图/{p}{n}.jpg" for p in ("", "新品_") for n in ("凉皮", "豆浆")],
            ),
        ]


class FlatShortlist(Task):
    tags = "en tables serial revision medium"
    header = ("flat", "rent", "bedrooms", "pets")
    rows = (
        ("Mill Lane", 1200, 2, "yes"),
        ("Quay Side", 950, 1, "no"),
        ("Elm Court", 1350, 3, "yes"),
        ("Kiln Row", 1100, 2, "no"),
        ("Park View", 1400, 2, "yes"),
        ("The Maltings", 875, 1, "yes"),
        ("Top Floor, Dock St", 1650, 3, "yes"),
        ("Fen Road", 990, 2, "yes"),
    )

    def given(self):
        write_csv("flats.csv", [self.header, *self.rows])

    def turns(self):
        cheap = [row for row in self.rows if row[1] < 1200]
        roomy = [row for row in self.rows if row[1] <= 1400 and row[2] >= 2]
        ranked = sorted(roomy, key=lambda row: row[1])
        return [
            table_turn(
                self,
                "Which places in flats.csv have a rent under 1200? Save them as shortlist.csv",
                "shortlist.csv", [self.header, *cheap],
            ),
            table_turn(
                self,
                "We can stretch to 1400, inclusive, but it has to have at least 2 bedrooms",
                "shortlist.csv", [self.header, *roomy],
            ),
            table_turn(
                self,
                "cheapest on top, and make it an Excel file, shortlist.xlsx, instead of the csv",
                "shortlist.xlsx", [self.header, *ranked], instead_of="shortlist.csv", ordered=True,
            ),
        ]


class RepairsPerBuilding(Task):
    tags = "zh tables serial revision medium"
    rows = (
        ("东楼", "水管", "已完成", 120),
        ("西楼", "电路", "已完成", 80.5),
        ("东楼", "门锁", "已撤销", 60),
        ("南楼", "水管", "处理中", 300),
        ("东楼", "电路", "处理中", 45),
        ("西楼", "水管", "已撤销", 500),
        ("南楼", "门锁", "已完成", 35),
        ("南楼", "电路", "已完成", 90),
        ("东楼", "水管", "已撤销", 20),
    )

    def given(self):
        write_xlsx("报修.xlsx", 记录=[("楼栋", "类型", "状态", "费用"), *self.rows])

    def turns(self):
        live = [row for row in self.rows if row[2] != "已撤销"]
        counts, costs = totals((r[0], 1) for r in live), dict(totals(r[::3] for r in live))
        return [
            table_turn(
                self,
                "报修.xlsx 一行是一次报修，数数每个楼栋各有几次，存 统计.csv，列名用 楼栋、次数",
                "统计.csv", [("楼栋", "次数"), *totals((r[0], 1) for r in self.rows)],
            ),
            table_turn(self, "状态是已撤销的不能算啊", "统计.csv", [("楼栋", "次数"), *counts]),
            table_turn(
                self,
                "好，再加一列“总费用”，就是这些报修的费用之和，花钱最多的楼排第一",
                "统计.csv",
                [("楼栋", "次数", "总费用"), *([k, dict(counts)[k], v] for k, v in costs.items())],
                ordered=True,
            ),
        ]


class PrefixTheTranscripts(Task):
    tags = "en files loop revision medium"
    files = ("baker interview.txt", "night shift nurse.txt", "pilot.txt")

    def given(self):
        for name in (*self.files, "consent form.md"):
            write_text(f"transcripts/{name}", f"Text of {name}\n")

    def renamed(self, pattern, space=" "):
        return [
            (f"transcripts/{n}", "transcripts/" + pattern.format(n[:-4].replace(" ", space)))
            for n in self.files
        ]

    def turns(self):
        return [
            file_turn(
                self,
                "Rename the .txt files in transcripts so each starts with raw_",
                moves=self.renamed("raw_{}.txt"),
            ),
            file_turn(
                self,
                "Sorry, put it at the end rather than the start, like pilot_raw.txt",
                moves=self.renamed("{}_raw.txt"),
            ),
            file_turn(
                self,
                "one more thing for the same rename: spaces in those names should become hyphens",
                moves=self.renamed("{}_raw.txt", "-"),
            ),
        ]


class ForgotTheMap(Task):
    tags = "en documents serial revision easy"
    welcome = ("Welcome",)
    rules = ("House rules", "Bins and recycling")
    map = ("Village map",)

    def given(self):
        write_pdf("welcome.pdf", self.welcome)
        write_pdf("rules.pdf", self.rules)
        write_pdf("map.pdf", self.map)

    def turn(self, request, pages):
        def check():
            inputs_kept(self)
            same(tuple(read_pdf("guests.pdf")), pages)

        return Turn(request, check, lambda: write_pdf("guests.pdf", pages))

    def turns(self):
        return [
            self.turn("guests.pdf = welcome.pdf followed by rules.pdf", self.welcome + self.rules),
            self.turn(
                "Forgot map.pdf! It goes in between the two", self.welcome + self.map + self.rules
            ),
        ]
