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


def picture_turn(task, request, expected, instead_of=None):
    """`expected()` maps each output path to its picture."""

    def check():
        inputs_kept(task)
        same_pictures(expected())
        if instead_of:
            same(names(instead_of), [])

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


class TheOtherWayRound(Task):
    tags = "en images serial revision easy"

    def given(self):
        write_photo("whiteboard.jpg", 900, 600)

    def turned(self, degrees):
        return read_photo("whiteboard.jpg").rotate(degrees, expand=True)

    def turns(self):
        return [
            picture_turn(
                self,
                "Give whiteboard.jpg a quarter turn clockwise and save it as board.jpg",
                lambda: {"board.jpg": self.turned(-90)},
            ),
            picture_turn(
                self,
                "ugh, now it's upside down. should have been anticlockwise",
                lambda: {"board.jpg": self.turned(90)},
            ),
        ]


class MenuSquares(Task):
    tags = "zh images loop revision medium"

    def given(self):
        write_photo("菜品/凉面.jpg", 900, 700)
        write_photo("菜品/烧鹅.jpg", 700, 1000, tint=100)
        write_photo("菜品/豆花.jpg", 1200, 800, tint=200)

    def middles(self, target, side, size):
        pictures = {}
        for name in names("菜品"):
            photo = read_photo(f"菜品/{name}")
            left, top = (photo.width - side) // 2, (photo.height - side) // 2
            middle = photo.crop((left, top, left + side, top + side))
            pictures[target.format(name)] = middle.resize((size, size))
        return pictures

    def turns(self):
        return [
            picture_turn(
                self,
                "菜品 里每张图都从正中间裁出 400×400 的一块，不要缩放，按原名存到 菜单图",
                lambda: self.middles("菜单图/{}", 400, 400),
            ),
            picture_turn(
                self,
                "盘子都切掉了，改成裁 600×600 吧",
                lambda: self.middles("菜单图/{}", 600, 600),
            ),
            picture_turn(
                self,
                "这回行了。裁完再缩到 300×300，还有别放 菜单图 了，放到 外卖图",
                lambda: self.middles("外卖图/{}", 600, 300), instead_of="菜单图",
            ),
        ]


class FlatShortlist(Task):
    tags = "en tables serial revision medium"
    header = ("flat", "area", "bedrooms", "rent")
    rows = (
        ("F1", "Docks", 2, 1150),
        ("F2", "Old Town", 1, 780),
        ("F3", "Hillside", 3, 1200),
        ("F4", "Docks", 2, 950),
        ("F5", "Old Town", 3, 1475),
        ("F6", "Hillside", 1, 1050),
        ("F7", "Parkside", 2, 890),
    )

    def given(self):
        write_csv("flats.csv", [self.header, *self.rows])

    def turns(self):
        cheap = [row for row in self.rows if row[3] < 1000]
        roomy = [row for row in self.rows if row[3] <= 1200 and row[2] >= 2]
        return [
            table_turn(
                self,
                "Which places in flats.csv have a rent under 1000? Save those rows as shortlist.csv",
                "shortlist.csv", [self.header, *cheap],
            ),
            table_turn(
                self,
                "we can stretch to 1200 (inclusive), but it needs at least 2 bedrooms",
                "shortlist.csv", [self.header, *roomy],
            ),
            table_turn(
                self,
                "Great. Cheapest at the top, and make it shortlist.xlsx rather than a CSV",
                "shortlist.xlsx", [self.header, *sorted(roomy, key=lambda row: row[3])],
                instead_of="shortlist.csv", ordered=True,
            ),
        ]


class VolunteerHours(Task):
    tags = "zh tables serial revision medium"
    rows = (
        ("张三", "图书馆", 2, "已确认"),
        ("李四", "敬老院", 6.5, "已确认"),
        ("张三", "敬老院", 3, "已确认"),
        ("王五", "图书馆", 8, "未确认"),
        ("张三", "图书馆", 4, "未确认"),
        ("王五", "社区", 1.5, "已确认"),
        ("赵六", "社区", 12, "已确认"),
    )

    def given(self):
        write_xlsx("志愿记录.xlsx", 记录=[("姓名", "地点", "时长", "状态"), *self.rows])

    def turns(self):
        visits = totals((row[0], 1) for row in self.rows)
        hours = totals(row[::2] for row in self.rows)
        confirmed = totals(row[::2] for row in self.rows if row[3] == "已确认")
        return [
            table_turn(
                self,
                "志愿记录.xlsx 一行是一次服务，数一下每个人来了几次，存到 统计.xlsx，姓名、次数两列",
                "统计.xlsx", [("姓名", "次数"), *visits], any_name="次数",
            ),
            table_turn(
                self,
                "光看次数不公平，次数那列不要了，换成每人的总时长",
                "统计.xlsx", [("姓名", "总时长"), *hours], any_name="总时长",
            ),
            table_turn(
                self,
                "只算状态是已确认的，然后时间长的排前面",
                "统计.xlsx", [("姓名", "总时长"), *confirmed], any_name="总时长", ordered=True,
            ),
        ]


class GatherLyrics(Task):
    tags = "en files loop revision medium"

    def given(self):
        for name in ("anthem.txt", "round.txt", "setlist.csv", "winter/carol.txt", "winter/fee.csv"):
            write_text(f"choir/{name}", f"This is {name}\n")

    def turns(self):
        top = [(f"choir/{name}", f"lyrics/{name}") for name in ("anthem.txt", "round.txt")]
        every = [*top, ("choir/winter/carol.txt", "lyrics/carol.txt")]
        dated = [(source, target.replace("/", "/2025_")) for source, target in every]
        return [
            file_turn(self, "copy the .txt files in choir (top level only) to lyrics", copies=top),
            file_turn(
                self,
                "Actually look in its subfolders too. Still all straight into lyrics though.",
                copies=every,
            ),
            file_turn(self, "and put 2025_ in front of each copy's name", copies=dated),
        ]


class MapInThePack(Task):
    tags = "en documents serial revision easy"
    parts = (("welcome", 1), ("schedule", 3), ("map", 2))

    def pages(self, name):
        return [f"{name}, page {number}" for number in range(1, dict(self.parts)[name] + 1)]

    def given(self):
        for name, _ in self.parts:
            write_pdf(f"{name}.pdf", self.pages(name))

    def turn(self, request, *parts):
        pages = [page for name in parts for page in self.pages(name)]

        def check():
            inputs_kept(self)
            same(read_pdf("pack.pdf"), pages)

        return Turn(request, check, lambda: write_pdf("pack.pdf", pages))

    def turns(self):
        return [
            self.turn("Join welcome.pdf and then schedule.pdf as pack.pdf", "welcome", "schedule"),
            self.turn("forgot map.pdf, that goes between the two", "welcome", "map", "schedule"),
        ]
