import hashlib
import os
from datetime import datetime
from pathlib import Path

from kit import Task, names, read_text, same, write_csv, write_pdf, write_text
from tasks.common import content, inputs_kept, only, originals, same_text
from tasks.files import MoveTask, same_zip, write_zip


def write_named(*paths):
    """Small files that all differ."""
    for path in paths:
        write_text(path, f"This is {path}\n")


class CloneTheStarter(MoveTask):
    tags = "en files serial easy"
    request = "New client! clients/Fernway should start out as an exact copy of the starter folder"
    files = ("brief.txt", "billing/rates.csv", "billing/terms/standard.txt")
    copies = tuple((f"starter/{name}", f"clients/Fernway/{name}") for name in files)

    def given(self):
        write_named(*(source for source, _ in self.copies), "clients/Oakum/brief.txt")


class FirmwareChecksum(Task):
    tags = "en files serial easy"
    request = "sha256 of firmware.bin into firmware.sha256, the hex digest only"
    data = bytes(range(256)) * 40

    def given(self):
        Path("firmware.bin").write_bytes(self.data)

    def check(self):
        inputs_kept(self)
        same(read_text("firmware.sha256").strip().lower(), hashlib.sha256(self.data).hexdigest())

    def solve(self):
        write_text("firmware.sha256", hashlib.sha256(self.data).hexdigest())


class ListHandedIn(Task):
    tags = "zh files serial easy"
    request = "想看看谁交了。作业文件夹里的文件名列到已交.txt，一行一个，带后缀，不要路径，顺序无所谓"

    def given(self):
        write_named("作业/张三.txt", "作业/李四 补交.txt", "作业/王五.第二版.md")

    def check(self):
        inputs_kept(self)
        same(sorted(read_text("已交.txt").rstrip().splitlines()), names("作业"))

    def solve(self):
        write_text("已交.txt", "\n".join(names("作业")))


class RenameFromRoster(MoveTask):
    tags = "zh files loop medium"
    request = (
        "证书 里的 PDF 现在是拿学号命名的，家长看不懂。对照表.csv 有“学号”“姓名”两列，"
        "照着它就地改成 姓名.pdf。表里查不到的保持原名。"
    )
    moves = (("证书/0071.pdf", "证书/张三.pdf"), ("证书/0102.pdf", "证书/李四.pdf"))

    def given(self):
        for code in ("0071", "0102", "0710"):
            write_pdf(f"证书/{code}.pdf", [f"Certificate {code}"])
        rows = [("学号", "姓名"), ("0102", "李四"), ("0200", "王五"), ("0071", "张三")]
        write_csv("对照表.csv", rows)


class SweepEditorBackups(Task):
    tags = "en files loop medium"
    request = (
        "My editor leaves files ending in .bak all over thesis/, at every level. Delete them, "
        "yes really delete, and nothing else."
    )
    kept = ("thesis/intro.tex", "thesis/data/run.bak.csv", "thesis/bakery.txt")
    swept = ("thesis/intro.tex.bak", "thesis/data/run.bak", "thesis/data/old/a b.bak")

    def given(self):
        write_named(*self.kept, *self.swept, "diary.bak")

    def check(self):
        only(self.kept)
        before = originals(self)
        for name in (*self.kept, "diary.bak"):
            same(content(name), before[name])

    def solve(self):
        for name in self.swept:
            Path(name).unlink()


class TidyEpisodeNames(MoveTask):
    tags = "en files loop medium"
    request = (
        "the web host chokes on capitals and spaces. rename the files in Show Notes so they're "
        "all lowercase with a hyphen wherever there was a space. folder keeps its name"
    )
    moves = tuple(
        (f"Show Notes/{name}", f"Show Notes/{name.lower().replace(' ', '-')}")
        for name in ("Episode 1 Pilot.txt", "Guest List.MD", "ep 2.5 bonus_cut.txt")
    )

    def given(self):
        write_named(*(source for source, _ in self.moves), "Show Notes/already-fine.txt")


class ReleaseWhenSignedOff(MoveTask):
    tags = "en files condition medium"
    request = (
        "Have a look at signoff.txt. If all it says is yes, move staging/menu.pdf into live. "
        "Anything else and the menu gets moved into rework instead."
    )
    moves = (("staging/menu.pdf", "rework/menu.pdf"),)

    def given(self):
        write_text("signoff.txt", "not yet, yesterday's prices are still on it\n")
        write_pdf("staging/menu.pdf", ["Menu"])
        write_pdf("live/drinks.pdf", ["Drinks"])


class ShelveByMonth(MoveTask):
    tags = "en files nested hard"
    request = (
        "Years of field notes have piled up in journal. Going by last-modified date, move those "
        "from before 2024 into shelf/YYYY/MM (so shelf/2022/07 for July 2022). The newer ones "
        "stay put, and so does anything whose name starts with KEEP, however old."
    )
    dates = (
        ("herons.txt", "2022-07-14"),
        ("plans for 2025.txt", "2023-12-20"),
        ("gatekeeper.txt", "2023-03-10"),
        ("newts.md", "2023-03-18"),
        ("KEEP routes.txt", "2021-05-12"),
        ("2019 recap.txt", "2024-01-09"),
    )
    moves = tuple(
        (f"journal/{name}", f"shelf/{day[:4]}/{day[5:7]}/{name}") for name, day in dates[:4]
    )

    def given(self):
        for name, day in self.dates:
            write_named(f"journal/{name}")
            os.utime(f"journal/{name}", (datetime.fromisoformat(day).timestamp(),) * 2)


class GatherQuotesFromZips(Task):
    tags = "zh files nested hard"
    request = (
        "供应商 文件夹里是各家发来的 zip。我只要包里的 csv，藏在几层目录里的也算，"
        "全部平铺着打成一个 报价合集.zip。怕重名，文件名前面加上原压缩包的名字和下划线，"
        "比如 甲厂.zip 里的 报价.csv 叫 甲厂_报价.csv。另外把一个 csv 都没有的包记到 待催.txt，"
        "一行一个，带 .zip 后缀。"
    )
    archives = (
        ("甲厂", ("报价.csv", "简介.txt")),
        ("乙厂", ("资料/今年/报价.csv", "资料/运费.csv")),
        ("丙厂", ("csv稍后补.txt",)),
    )

    def given(self):
        for maker, files in self.archives:
            write_zip(f"供应商/{maker}.zip", {name: maker + name for name in files})

    def quotes(self):
        return {
            f"{maker}_{Path(name).name}": (maker + name).encode()
            for maker, files in self.archives
            for name in files
            if name.endswith(".csv")
        }

    def check(self):
        inputs_kept(self)
        same_zip("报价合集.zip", self.quotes())
        same_text("待催.txt", "丙厂.zip")

    def solve(self):
        write_zip("报价合集.zip", self.quotes())
        write_text("待催.txt", "丙厂.zip\n")
