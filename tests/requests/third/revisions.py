from kit import (
    Task,
    Turn,
    read_pdf,
    read_photo,
    same,
    write_csv,
    write_pdf,
    write_photo,
    write_text,
)
from PIL import Image
from tasks.common import at_width, inputs_kept, totals
from tasks.documents import pages
from tasks.revisions import file_turn, picture_turn, table_turn


class StackTheOtherWay(Task):
    tags = "en images serial revision easy"

    def given(self):
        write_photo("question.png", 400, 200)
        write_photo("answer.png", 400, 120, tint=220)

    def stacked(self, top, bottom):
        card = Image.new("RGB", (400, 320))
        card.paste(read_photo(top))
        card.paste(read_photo(bottom), (0, read_photo(top).height))
        return {"card.png": card}

    def turns(self):
        return [
            picture_turn(
                self,
                "question.png with answer.png right underneath it, no gap, as one image card.png",
                lambda: self.stacked("question.png", "answer.png"),
            ),
            picture_turn(
                self,
                "ha, actually it's funnier with the answer on top",
                lambda: self.stacked("answer.png", "question.png"),
            ),
        ]


class DishesAsWebp(Task):
    tags = "zh images loop revision medium"
    dishes = (("凉面", 900, 600), ("烤鱼", 1200, 600), ("酸梅汤", 300, 450))

    def given(self):
        for index, (name, width, height) in enumerate(self.dishes):
            write_photo(f"菜品/{name}.png", width, height, tint=100 * index)

    def converted(self, limit, prefix=""):
        return {
            f"小程序/{prefix}{name}.webp": at_width(f"菜品/{name}.png", min(width, limit))
            for name, width, _ in self.dishes
        }

    def turns(self):
        return [
            picture_turn(
                self,
                "菜品 下的图全转成 webp，放 小程序 目录，只换后缀",
                lambda: self.converted(1200),
            ),
            picture_turn(
                self,
                "加载还是慢。宽超过600的等比压到600，本来就小的别放大",
                lambda: self.converted(600),
            ),
            picture_turn(self, "前端说文件名得以dish_开头", lambda: self.converted(600, "dish_")),
        ]


class RunningClubMiles(Task):
    tags = "en tables serial revision medium"
    spring = (("Robin", 5), ("Sam", 12.5), ("Robin", 8), ("Kit", 3), ("Robin", 6))
    summer = (("Kit", 21), ("Jo", 4), ("Sam", 2))

    def given(self):
        write_csv("spring.csv", [("runner", "km"), *self.spring])
        write_csv("summer.csv", [("runner", "km"), *self.summer])

    def turns(self):
        runs = self.spring + self.summer

        def longest(rows):
            return [("runner", "km"), *dict(sorted(rows, key=lambda row: row[1])).items()]

        return [
            table_turn(
                self,
                "Each runner's longest run in spring.csv, into board.csv. Headings stay runner, km",
                "board.csv", longest(self.spring),
            ),
            table_turn(
                self,
                "I forgot summer.csv, same layout. Take both into account",
                "board.csv", longest(runs),
            ),
            table_turn(
                self,
                "The club voted: km should be all of a runner's runs added up. And list them A-Z",
                "board.csv", [("runner", "km"), *sorted(totals(runs))], ordered=True,
            ),
        ]


class FlatHunting(Task):
    tags = "zh tables serial revision medium"
    header = ("小区", "月租", "描述")
    rows = (
        ("柳岸", 3200, "近地铁，朝南"),
        ("地铁新村", 2500, "老小区，安静"),
        ("枫林", 2800, "门口有公交站"),
        ("云庭", 4000, "步行五分钟到地铁"),
        ("石桥", 12000, "地铁公交都方便"),
        ("南苑", 1999, "楼下就是公交总站"),
    )

    def given(self):
        write_csv("房源.csv", [self.header, *self.rows])

    def turns(self):
        metro = [row for row in self.rows if "地铁" in row[2]]
        either = [row for row in self.rows if "地铁" in row[2] or "公交" in row[2]]
        return [
            table_turn(
                self,
                "在找房子，房源.csv中描述里提到地铁的帮我放到备选.csv",
                "备选.csv", [self.header, *metro],
            ),
            table_turn(self, "太少了，提到公交的也行", "备选.csv", [self.header, *either]),
            table_turn(
                self,
                "预算有限，月租只看2000到4000的，含两头",
                "备选.csv", [self.header, *(row for row in either if 2000 <= row[1] <= 4000)],
            ),
        ]


class RoundUpTheWarranties(Task):
    tags = "en files loop revision medium"
    top = ("kettle warranty.txt", "Warranty-TV.txt")
    below = ("garage/mower_WARRANTY.txt", "garage/old/drill warranty expired.txt")

    def given(self):
        for name in (*self.top, *self.below, "paint.txt", "garage/manual.txt"):
            write_text(f"house/{name}", f"Notes on {name}\n")

    def turns(self):
        pairs = [(f"house/{n}", f"claims/{n.split('/')[-1]}") for n in self.top + self.below]
        return [
            file_turn(
                self,
                "Files sitting directly in house with warranty in the name, any capitalisation: "
                "I want copies in claims",
                copies=pairs[:2],
            ),
            file_turn(
                self,
                "Some are missing, dig through the subfolders as well. Keep claims flat though",
                copies=pairs,
            ),
            file_turn(self, "no point including ones with expired in the name", copies=pairs[:3]),
        ]


class ManualDuplex(Task):
    tags = "en documents serial revision easy"
    texts = tuple(pages("Zine", 7))

    def given(self):
        write_pdf("zine.pdf", self.texts)

    def turn(self, request, outputs):
        def check():
            inputs_kept(self)
            for path, texts in outputs.items():
                same(tuple(read_pdf(path)), texts)

        def solve():
            for path, texts in outputs.items():
                write_pdf(path, texts)

        return Turn(request, check, solve)

    def turns(self):
        fronts = {"fronts.pdf": self.texts[::2]}
        return [
            self.turn("My printer can't do duplex. Odd pages of zine.pdf to fronts.pdf", fronts),
            self.turn(
                "and obviously I'll want the even ones as well, in backs.pdf",
                fronts | {"backs.pdf": self.texts[1::2]},
            ),
        ]
