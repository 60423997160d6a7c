import zipfile
from pathlib import Path

from kit import Task, new, read_text, write_docx, write_pdf, write_photo, write_text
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


def pack(path, files):
    with zipfile.ZipFile(new(path), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


class ArrangeTask(Task):
    """`moves` and `copies` are (source, target) pairs; every other file stays as it is."""

    moves = ()
    copies = ()

    def check(self):
        rearranged(self, self.moves, self.copies)

    def solve(self):
        rearrange(self.moves, self.copies)


class StartFromTemplate(ArrangeTask):
    tags = "en files serial easy"
    request = (
        "New client! Make a copy of the starter_kit folder with everything in it, so that the "
        "copy is clients/harbour"
    )
    copies = tuple(
        (f"starter_kit/{name}", f"clients/harbour/{name}")
        for name in ("brief.txt", "billing/rates.txt", "design/drafts/brief.txt")
    )

    def given(self):
        for source, _ in self.copies:
            write_text(source, f"Blank {source}\n")
        write_text("clients/birch/brief.txt", "A new menu.\n")


class ListRecipes(Task):
    tags = "en files serial easy"
    request = "write the file names in recipes/ to index.txt, one per line, A-Z, with extensions"
    files = ("apple pie.txt", "dal.md", "flatbread.txt", "soup.v2.txt")

    def given(self):
        for index in (2, 0, 3, 1):
            write_text(f"recipes/{self.files[index]}", "Heat the oven.\n")

    def check(self):
        inputs_kept(self)
        same_text("index.txt", "\n".join(self.files))

    def solve(self):
        write_text("index.txt", "\n".join(self.files))


class PackVisaPapers(Task):
    tags = "zh files serial easy"
    request = "申请表.pdf、证件照.jpg、行程.txt 这三个打成一个 签证材料.zip，其他的别放进去"
    files = ("申请表.pdf", "证件照.jpg", "行程.txt")

    def given(self):
        write_pdf("申请表.pdf", ["Application"])
        write_pdf("申请表_旧.pdf", ["Old application"])
        write_photo("证件照.jpg", 70, 90)
        write_text("行程.txt", "五月三日出发\n")

    def expected(self):
        return {name: Path(name).read_bytes() for name in self.files}

    def check(self):
        inputs_kept(self)
        packed = [(n.removeprefix("签证材料/"), d) for n, d in read_zip("签证材料.zip").items()]
        same_items(packed, self.expected().items())

    def solve(self):
        pack("签证材料.zip", self.expected())


class StripAdvertFromNames(ArrangeTask):
    tags = "zh files loop medium"
    request = (
        "真题 文件夹里好多文件名前面都带着“【免费分享】”，看着烦，帮我把这几个字连括号一起去掉。"
        "直接改名就行，本来就没带的不用动。"
    )
    moves = tuple(
        (f"真题/【免费分享】{name}", f"真题/{name}")
        for name in ("2022 数学.txt", "英语【含答案】.txt", "分享会笔记.md")
    )

    def given(self):
        for source, _ in self.moves:
            write_text(source, f"{source} 的内容\n")
        write_text("真题/【自己整理】错题.txt", "第三题\n")
        write_text("真题/考试大纲.txt", "共五章\n")


class CopyChosenProofs(ArrangeTask):
    tags = "en files loop medium"
    request = (
        "The couple sent back their favourites in picks.txt, one file name per line. Find each of "
        "those in proofs/ and put a copy in to_print/ so I don't have to hunt for them one by one."
    )
    picks = ("shot-12.jpg", "shot-1.jpg", "first dance.jpg")
    copies = tuple((f"proofs/{name}", f"to_print/{name}") for name in picks)

    def given(self):
        for index, name in enumerate((*self.picks, "shot-2.jpg", "shot-120.jpg", "dance.jpg")):
            write_photo(f"proofs/{name}", 60, 40, tint=40 * index)
        write_text("picks.txt", "".join(f"{name}\r\n" for name in self.picks))


class UnpackEveryDelivery(Task):
    tags = "en files loop medium"
    request = (
        "Unzip every zip in deliveries, each into a folder of its own, so that deliveries/week1.zip "
        "ends up in unpacked/week1/. Keep the zips."
    )
    archives = (
        ("week1", ("list.txt", "slips/monday.txt")),
        ("week2", ("list.txt",)),
        ("week 3.late", ("list.txt", "apology.txt")),
    )

    def given(self):
        for stem, files in self.archives:
            pack(f"deliveries/{stem}.zip", {name: f"{stem}/{name}" for name in files})
        write_text("deliveries/contacts.txt", "Ask at the depot.\n")

    def expected(self):
        return {f"unpacked/{s}/{n}": f"{s}/{n}" for s, files in self.archives for n in files}

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, text in self.expected().items():
            same_text(path, text)

    def solve(self):
        for path, text in self.expected().items():
            write_text(path, text)


class AttachOrUpload(ArrangeTask):
    tags = "en files condition medium"
    request = (
        "Our mail won't take big attachments. If readings.csv is under 500 KB move it to "
        "attach/, and if not move it to upload/ instead. Same name either way."
    )
    moves = (("readings.csv", "upload/readings.csv"),)

    def given(self):
        write_text("readings.csv", "hour,temp\n" + "12:00,7.5\n" * 64_000)

    def check(self):
        super().check()
        absent("attach/readings.csv")


class ShelveByMonth(ArrangeTask):
    tags = "en files nested hard"
    request = (
        "Most files in Paperwork have a date like 2023-11-04 somewhere in the name. Please move "
        "each of them into a year and month folder, like Filed/2023/11. The ones with no such date "
        "go to Filed/undated. Don't rename anything."
    )
    moves = tuple(
        (f"Paperwork/{name}", f"Filed/{folder}/{name}")
        for folder, files in (
            ("2023/11", ("2023-11-04 gas.txt", "vet_2023-11-28_paid.TXT")),
            ("2024/01", ("policy 5521 (2024-01-09).md",)),
            ("2024/11", ("boiler.2024-11-02.txt",)),
            ("undated", ("WARRANTY", "plans for 2024.txt")),
        )
        for name in files
    )

    def given(self):
        for source, _ in self.moves:
            write_text(source, source)
        write_text("Filed/2023/11/2023-11-01 water.txt", "Paid.\n")


class CollectHomework(ArrangeTask):
    tags = "zh files nested hard"
    request = (
        "作业 下面每个学生一个文件夹，文件夹名就是姓名。把各人文件夹里的 docx 都复制到 待批改，"
        "名字改成 姓名_原文件名，比如 张三_作文.docx。一个 docx 都没有的算没交，"
        "把姓名写到 未交.txt，一行一个。"
    )
    handed_in = (("张三", "作文"), ("李四", "作文"), ("李四", "读后感 终稿"), ("孙七", "周记"))
    copies = tuple((f"作业/{p}/{n}.docx", f"待批改/{p}_{n}.docx") for p, n in handed_in)

    def given(self):
        for source, _ in self.copies:
            write_docx(source, [source])
        write_text("作业/张三/提纲.txt", "开头、经过、结尾\n")
        write_text("作业/王五/docx打不开.txt", "明天补交\n")
        Path("作业/赵六").mkdir()

    def check(self):
        super().check()
        same_items(read_text("未交.txt").rstrip().splitlines(), ["王五", "赵六"])

    def solve(self):
        super().solve()
        write_text("未交.txt", "王五\n赵六\n")
