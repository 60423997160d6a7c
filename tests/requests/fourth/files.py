import zipfile
from pathlib import Path

from kit import Task, names, new, write_csv, write_docx, write_pdf, write_photo, write_text
from tasks.common import (
    absent,
    inputs_kept,
    only,
    read_zip,
    rearrange,
    rearranged,
    same_items,
    same_text,
)


def write_zip(path, files):
    with zipfile.ZipFile(new(path), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


class PlacesTask(Task):
    """`moves` and `copies` are (source, target) pairs; every other file stays as it is."""

    moves = ()
    copies = ()

    def check(self):
        rearranged(self, self.moves, self.copies)

    def solve(self):
        rearrange(self.moves, self.copies)


class SnapshotTheWebsite(PlacesTask):
    tags = "en files serial easy"
    request = (
        "Before I break something: duplicate the website folder, with everything in it, as "
        "website_old"
    )
    files = ("index.html", "css/main.css", "blog/index.html", "blog/2023/hello.html")
    copies = tuple((f"website/{name}", f"website_old/{name}") for name in files)

    def given(self):
        for name in self.files:
            write_text(f"website/{name}", f"Text of {name}\n")


class ListTheRecipes(Task):
    tags = "en files serial easy"
    request = "write the names of the files in recipes to index.txt. a-z, one a line, e.g. dal.txt"
    files = ("soda bread.txt", "dal.txt", "apple pie.md", "risotto.txt")

    def given(self):
        for name in self.files:
            write_text(f"recipes/{name}", "Serves four.\n")

    def check(self):
        inputs_kept(self)
        same_text("index.txt", "\n".join(sorted(self.files)))

    def solve(self):
        write_text("index.txt", "\n".join(names("recipes")))


class PackTheClaim(Task):
    tags = "zh files serial easy"
    request = "理赔要交材料，把 病历.pdf、发票.pdf 和 现场.jpg 这三个压成 理赔材料.zip，别的不要放"
    files = ("病历.pdf", "发票.pdf", "现场.jpg")

    def given(self):
        write_pdf("病历.pdf", ["Record"])
        write_pdf("发票.pdf", ["Receipt"])
        write_pdf("保单.pdf", ["Policy"])
        write_photo("现场.jpg", 80, 60)

    def expected(self):
        return {name: Path(name).read_bytes() for name in self.files}

    def check(self):
        inputs_kept(self)
        packed = read_zip("理赔材料.zip").items()
        same_items([(n.removeprefix("理赔材料/"), d) for n, d in packed], self.expected().items())

    def solve(self):
        write_zip("理赔材料.zip", self.expected())


class StripTheSiteTag(PlacesTask):
    tags = "zh files loop medium"
    request = (
        "真题 文件夹里好多文件名带着“【示例题库】”这几个字，看着烦，连括号一起去掉，直接改原文件的"
        "名字。本来就没带的不用管。"
    )
    moves = (
        ("真题/【示例题库】2021数学.pdf", "真题/2021数学.pdf"),
        ("真题/2022英语【示例题库】.pdf", "真题/2022英语.pdf"),
        ("真题/【示例题库】【解析】2022数学.pdf", "真题/【解析】2022数学.pdf"),
    )

    def given(self):
        for index, (source, _) in enumerate(self.moves):
            write_pdf(source, [f"Paper {index}"])
        write_text("真题/【重要】复习计划.txt", "每天一套\n")


class ClientsPicks(PlacesTask):
    tags = "en files loop medium"
    request = (
        "The couple have chosen their favourites: picks.txt, a file name on each line. Find those "
        "in wedding/ and copy them to retouch/ for me."
    )
    picks = ("DSC_12.jpg", "first dance.jpg", "DSC_7.jpg")
    copies = tuple((f"wedding/{name}", f"retouch/{name}") for name in picks)

    def given(self):
        for index, name in enumerate((*self.picks, "DSC_1.jpg", "DSC_120.jpg", "dance.jpg")):
            write_photo(f"wedding/{name}", 64, 48, tint=40 * index)
        write_text("picks.txt", "".join(f"{name}\r\n" for name in self.picks))


class StatementsByYear(PlacesTask):
    tags = "en files loop medium"
    request = (
        "My bank statements all sit loose in bank/, named like savings_2023-04.pdf. Could you "
        "move each one into a folder for its year, so that one ends up as "
        "bank/2023/savings_2023-04.pdf?"
    )
    moves = tuple(
        (f"bank/{account}_{year}-{month}.pdf", f"bank/{year}/{account}_{year}-{month}.pdf")
        for account, year, month in (
            ("savings", 2023, "04"),
            ("savings", 2022, "12"),
            ("current", 2023, "01"),
            ("credit_card", 2024, "02"),
            ("current", 2024, "11"),
        )
    )

    def given(self):
        for source, _ in self.moves:
            write_pdf(source, [source])


class PublishIfApproved(PlacesTask):
    tags = "en files condition medium"
    request = (
        "Look at verdict.txt. If it says exactly approved and nothing else, article.docx moves to "
        "the published folder; if it says anything different, it moves to rework."
    )
    moves = (("article.docx", "rework/article.docx"),)

    def given(self):
        write_docx("article.docx", ["Ten uses for a ladder"])
        write_text("verdict.txt", "not approved\n")

    def check(self):
        super().check()
        absent("published/article.docx")


class HomeworkFromZips(Task):
    tags = "en files nested hard"
    request = (
        "Each student handed in one zip, they're all in handins. I only mark the .py files, "
        "however deep in the zip they're buried. Put those directly in marking/ with the zip's "
        "name in front, so main.py from robin.zip becomes marking/robin_main.py. Nothing else "
        "should end up in there, and keep the zips."
    )
    handins = (
        ("robin", ("main.py", "notes.txt")),
        ("sam b", ("project/main.py", "project/lib/shapes.py", "project/lib/shapes.pyc")),
        ("kit", ("sorry.txt", "main.py.txt")),
    )

    def given(self):
        for student, files in self.handins:
            write_zip(f"handins/{student}.zip", {n: f"# {student}: {n}\n" for n in files})
        write_text("handins/deadline.txt", "Friday noon\n")

    def expected(self):
        return {
            f"marking/{student}_{Path(name).name}": f"# {student}: {name}\n"
            for student, files in self.handins
            for name in files
            if name.endswith(".py")
        }

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, text in self.expected().items():
            same_text(path, text)

    def solve(self):
        for path, text in self.expected().items():
            write_text(path, text)


class BadgePhotosByClass(PlacesTask):
    tags = "zh files nested hard"
    request = (
        "证件照 里的照片都是拿学号命名的，学生.csv 里有学号、姓名和班级。帮我按班级复制出来，"
        "顺便改成姓名，像 按班级/一班/张三.jpg 这样。表里查不到学号的照片，原名复制到 "
        "按班级/待核对。表里有但没交照片的跳过就行。"
    )
    copies = (
        ("证件照/0101.jpg", "按班级/一班/张三.jpg"),
        ("证件照/0102.jpg", "按班级/一班/李四.jpg"),
        ("证件照/0201.jpg", "按班级/二班/张三.jpg"),
        ("证件照/0309.jpg", "按班级/待核对/0309.jpg"),
    )

    def given(self):
        for index, (source, _) in enumerate(self.copies):
            write_photo(source, 48, 64, tint=60 * index)
        rows = [
            ("0201", "张三", "二班"),
            ("0101", "张三", "一班"),
            ("0202", "王五", "二班"),
            ("0102", "李四", "一班"),
        ]
        write_csv("学生.csv", [("学号", "姓名", "班级"), *rows])
