import docx
from kit import Task, names, read_pdf, write_csv, write_docx, write_pdf, write_text
from tasks.common import inputs_kept, only, same_items, same_table


def sheets(title, count):
    return [f"{title}, sheet {number}" for number in range(1, count + 1)]


class PagesTask(Task):
    """`expected` maps each output path to the text of its pages."""

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, texts in self.expected().items():
            same_items(read_pdf(path), texts, ordered=True)

    def solve(self):
        for path, texts in self.expected().items():
            write_pdf(path, texts)


class DropTheAdverts(PagesTask):
    tags = "en documents serial easy"
    request = "Pages 1 and 6 of itinerary.pdf are just adverts. Save it without them as trip.pdf"

    def given(self):
        write_pdf("itinerary.pdf", sheets("Itinerary", 8))

    def expected(self):
        pages = enumerate(sheets("Itinerary", 8), 1)
        return {"trip.pdf": [page for number, page in pages if number not in (1, 6)]}


class CoverForThesis(PagesTask):
    tags = "zh documents serial easy"
    request = "打印店只收一个文件，帮我在 论文.pdf 前面加上 封面.pdf，合成 打印版.pdf"

    def given(self):
        write_pdf("论文.pdf", sheets("Thesis", 5))
        write_pdf("封面.pdf", sheets("Cover", 2))
        write_pdf("开题报告.pdf", sheets("Proposal", 2))

    def expected(self):
        return {"打印版.pdf": [*sheets("Cover", 2), *sheets("Thesis", 5)]}


class NoticeToWord(Task):
    tags = "zh documents serial easy"
    request = "物业那边要 Word 版的，把 停水通知.txt 做成 停水通知.docx，每行一个段落，字一个别改"
    lines = ("停水通知", "本周六 8:00 至 17:00，A&B 两栋暂停供水。", "请提前储水 <建议 20 升>。")

    def given(self):
        write_text("停水通知.txt", "\n".join(self.lines) + "\n")

    def check(self):
        inputs_kept(self)
        texts = [paragraph.text.strip() for paragraph in docx.Document("停水通知.docx").paragraphs]
        same_items([text for text in texts if text], self.lines, ordered=True)

    def solve(self):
        write_docx("停水通知.docx", self.lines)


class PrintShopPageCounts(Task):
    tags = "en documents loop medium"
    request = (
        "The copy shop charges by the page. For every PDF in scores/ tell me how long it is, in "
        "pagecount.csv with the columns file (just the name, like alto.pdf) and pages."
    )
    rows = (("alto.pdf", 3), ("bass part.pdf", 1), ("full score.pdf", 14), ("tenor.pdf", 3))

    def given(self):
        for name, count in self.rows:
            write_pdf(f"scores/{name}", sheets(name, count))
        write_text("scores/running order.txt", "Anthem first.\n")

    def check(self):
        inputs_kept(self)
        same_table("pagecount.csv", [("file", "pages"), *self.rows])

    def solve(self):
        write_csv("pagecount.csv", [("file", "pages"), *self.rows])


class TermsOnEveryQuote(PagesTask):
    tags = "en documents loop medium"
    request = (
        "Legal now wants terms.pdf stuck on the back of every quote we send. Do that for each PDF "
        "in quotes/ and put the finished ones in to_send/ under the names they have now."
    )

    def given(self):
        write_pdf("terms.pdf", sheets("Terms", 2))
        for name, count in (("fence", 1), ("patio v2", 3), ("roof", 2)):
            write_pdf(f"quotes/{name}.pdf", sheets(name, count))

    def expected(self):
        return {
            f"to_send/{name}": read_pdf(f"quotes/{name}") + sheets("Terms", 2)
            for name in names("quotes")
        }


class OnePackPerCourse(PagesTask):
    tags = "en documents nested hard"
    request = (
        "courses has a subfolder for each class I take. Join the PDFs of each class, in file name "
        "order, into packs/CLASS.pdf (CLASS being the subfolder's name). Leave out files with "
        '"answers" in the name. If that leaves a class with no PDFs, it gets no pack.'
    )
    handouts = (
        ("Botany", "week2.pdf", 1),
        ("Botany", "week1.pdf", 2),
        ("Botany", "week1-answers.pdf", 1),
        ("Botany", "week3.pdf", 2),
        ("Art History", "intro.pdf", 3),
        ("Latin", "answers.pdf", 1),
    )

    def given(self):
        for course, name, count in self.handouts:
            write_pdf(f"courses/{course}/{name}", sheets(f"{course} {name}", count))
        write_text("courses/Botany/room.txt", "Greenhouse 2\n")

    def expected(self):
        packs = {}
        for course, name, count in sorted(self.handouts):
            if "answers" not in name:
                pages = sheets(f"{course} {name}", count)
                packs.setdefault(f"packs/{course}.pdf", []).extend(pages)
        return packs
