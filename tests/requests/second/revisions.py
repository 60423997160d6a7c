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
from tasks.common import inputs_kept
from tasks.documents import pages
from tasks.revisions import file_turn, picture_turn, table_turn


class FlipNotTurn(Task):
    tags = "en images serial revision easy"

    def given(self):
        write_photo("slide07.png", 450, 300)

    def turns(self):
        return [
            picture_turn(
                self,
                "slide07.png is upside down, spin it 180 and call it fixed.png",
                lambda: {"fixed.png": read_photo("slide07.png").rotate(180)},
            ),
            picture_turn(
                self,
                "Now the writing's backwards. Forget the spin, just flip it top to bottom",
                lambda: {"fixed.png": ImageOps.flip(read_photo("slide07.png"))},
            ),
        ]


class TrimComicMargins(Task):
    tags = "zh images loop revision medium"

    def given(self):
        write_photo("漫画/01.png", 400, 600)
        write_photo("漫画/02.png", 420, 560, tint=90)
        write_photo("漫画/封面.png", 500, 500, tint=180)

    def trimmed(self, border, skip=None):
        return {
            f"切边/{name}": ImageOps.crop(read_photo(f"漫画/{name}"), border)
            for name in names("漫画")
            if name != skip
        }

    def turns(self):
        return [
            picture_turn(
                self,
                "漫画文件夹里每张图四边各切掉30像素，原名放进切边文件夹",
                lambda: self.trimmed(30),
            ),
            picture_turn(self, "上下切到字了，上下别切，左右照旧", lambda: self.trimmed((30, 0))),
            picture_turn(
                self,
                "封面.png跳过，不用输出它",
                lambda: self.trimmed((30, 0), "封面.png"),
            ),
        ]


class SeedsToReorder(Task):
    tags = "en tables serial revision medium"
    header = ("seed", "packets", "minimum")
    rows = (("kale", 4, 12), ("beet", 10, 25), ("dill", 6, 6), ("leek", 9, 5), ("pea", 30, 100))

    def given(self):
        write_csv("shed.csv", [self.header, *self.rows])

    def turns(self):
        few = [row for row in self.rows if row[1] < 10]
        low = [row for row in self.rows if row[1] < row[2]]
        return [
            table_turn(
                self,
                "Which rows of shed.csv have packets under 10? Save them as reorder.csv",
                "reorder.csv", [self.header, *few],
            ),
            table_turn(
                self,
                "10 was a silly cutoff, it should be under that row's own minimum column",
                "reorder.csv", [self.header, *low],
            ),
            table_turn(
                self,
                "last thing, add a column called buy with how many packets short we are",
                "reorder.csv", [(*self.header, "buy"), *((*r, r[2] - r[1]) for r in low)],
            ),
        ]


class WaterMeterBills(Task):
    tags = "zh tables serial revision medium"
    header = ("房间", "上月读数", "本月读数")
    rows = (("A101", 120, 131), ("A102", 98, 98), ("B201", 995, 1003), ("B202", 40, 42.5))

    def given(self):
        write_xlsx("水表.xlsx", 抄表=[self.header, *self.rows])

    def turns(self):
        used = [(*row, row[2] - row[1]) for row in self.rows]
        billed = [(*row, row[3] * 4.2) for row in used]
        header = (*self.header, "用量", "水费")
        return [
            table_turn(
                self,
                "水表.xlsx里本月读数减上月读数就是用量，加上“用量”这列，另存水费.xlsx",
                "水费.xlsx", [header[:4], *used],
            ),
            table_turn(self, "再来一列“水费”，用量乘4.2", "水费.xlsx", [header, *billed]),
            table_turn(
                self,
                "没用水的房间就别列了。还有收费系统不认 Excel，改成只出 水费.csv",
                "水费.csv", [header, *(row for row in billed if row[3])], instead_of="水费.xlsx",
            ),
        ]


class MarkAsDraft(Task):
    tags = "en files loop revision medium"

    def given(self):
        for name in ("one.md", "two.v3.md", "cast list.txt"):
            write_text(f"chapters/{name}", f"Words for {name}\n")

    def turns(self):
        files = (("one", ".md"), ("two.v3", ".md"), ("cast list", ".txt"))
        front = [(f"chapters/{s}{e}", f"editor/DRAFT_{s}{e}") for s, e in files]
        back = [(f"chapters/{s}{e}", f"editor/{s}_DRAFT{e}") for s, e in files]
        return [
            file_turn(
                self,
                "Put copies of everything in chapters into editor, with DRAFT_ before each name",
                copies=front,
            ),
            file_turn(self, "I'd rather have it at the end, like one_DRAFT.md", copies=back),
            file_turn(self, "she only needs the .md ones btw", copies=back[:2]),
        ]


class HandoutWithoutAnswers(Task):
    tags = "en documents serial revision easy"

    def given(self):
        write_pdf("quiz.pdf", pages("Quiz", 6))
        write_pdf("rules.pdf", ["Rules"])

    def turn(self, request, texts):
        def check():
            inputs_kept(self)
            same(read_pdf("handout.pdf"), texts)

        return Turn(request, check, lambda: write_pdf("handout.pdf", texts))

    def turns(self):
        quiz = pages("Quiz", 6)
        del quiz[3]
        return [
            self.turn("Page 4 of quiz.pdf has the answers. handout.pdf = all but that page", quiz),
            self.turn("great, can rules.pdf go in at the front too?", ["Rules", *quiz]),
        ]
