import gzip
from pathlib import Path

from kit import Task, names, new, same, write_csv, write_pdf, write_photo, write_text
from tasks.common import inputs_kept, rearrange, rearranged, same_table, same_text
from tasks.files import MoveTask, same_zip, write_zip


def write_stubs(*paths):
    """Each file holds its own path."""
    for path in paths:
        write_text(path, f"{path}\n")


class SwapMislabelledSides(MoveTask):
    tags = "en files serial easy"
    request = "Doh, I named them the wrong way round. Swap the names of front.png and back.png"
    copies = (("front.png", "back.png"), ("back.png", "front.png"))

    def given(self):
        write_photo("front.png", 60, 40)
        write_photo("back.png", 60, 40, tint=200)

    def check(self):
        super().check()
        same(names("."), ["back.png", "front.png"])

    def solve(self):
        rearrange([("front.png", "spare"), ("back.png", "front.png"), ("spare", "back.png")])


class UnpackTheDump(Task):
    tags = "en files serial easy"
    request = "Hosting company sent me members.sql.gz. I need plain members.sql (hang on to the gz)"
    data = "INSERT INTO members VALUES (1, 'Zoë');\n".encode() * 5

    def given(self):
        Path("members.sql.gz").write_bytes(gzip.compress(self.data, mtime=0))

    def check(self):
        inputs_kept(self)
        same(Path("members.sql").read_bytes(), self.data)

    def solve(self):
        Path("members.sql").write_bytes(self.data)


class BundleForTheVisa(Task):
    tags = "zh files serial easy"
    request = "签证材料.zip：里面就放 证明/在职.pdf 和 行程/机票.pdf 这两个，别带文件夹"
    papers = ("证明/在职.pdf", "行程/机票.pdf")

    def given(self):
        for index, path in enumerate((*self.papers, "证明/旧版.pdf")):
            write_pdf(path, [f"Paper {index}"])

    def bundle(self):
        return {Path(path).name: Path(path).read_bytes() for path in self.papers}

    def check(self):
        inputs_kept(self)
        same_zip("签证材料.zip", self.bundle())

    def solve(self):
        write_zip("签证材料.zip", self.bundle())


class ShelveSongsBySinger(MoveTask):
    tags = "zh files loop medium"
    request = (
        "歌词文件夹里的文件都叫“歌手 - 歌名.lrc”，太乱了。挪成 歌词/歌手/歌名.lrc 这种，"
        "名字前后别留空格"
    )
    moves = tuple(
        (f"歌词/{singer} - {song}.lrc", f"歌词/{singer}/{song}.lrc")
        for singer, song in (("张三", "晚风"), ("张三", "小路 现场版"), ("A-Z乐队", "1.5倍速"))
    )

    def given(self):
        write_stubs(*(source for source, _ in self.moves))


class TopUpTheStick(MoveTask):
    tags = "en files loop medium"
    request = (
        "Top up usb from lessons: whatever's in lessons and not yet at the same path in usb gets "
        "copied across, subfolders included. I've scribbled in some of the usb ones so never "
        "overwrite, and don't remove anything."
    )
    copies = tuple(
        (f"lessons/{name}", f"usb/{name}") for name in ("a.txt", "term2/plan.txt", "term1/b.txt")
    )

    def given(self):
        write_stubs(*(source for source, _ in self.copies), "usb/mine.txt")
        write_stubs("lessons/term1/plan.txt", "usb/term1/plan.txt")


class BytesByExtension(Task):
    tags = "en files loop medium"
    request = (
        "what's eating my space? total the file sizes under studio (all levels) per extension. "
        "usage.csv, columns extension and bytes, extensions written like wav - lowercase, no dot"
    )
    files = (("a.wav", 9000), ("takes/b.WAV", 4100), ("takes/old/c.wav.txt", 12), ("d.mid", 640))
    rows = (("extension", "bytes"), ("wav", 13100), ("txt", 12), ("mid", 640))

    def given(self):
        for name, size in self.files:
            Path(new(f"studio/{name}")).write_bytes(bytes(size))

    def check(self):
        inputs_kept(self)
        same_table("usage.csv", self.rows)

    def solve(self):
        write_csv("usage.csv", self.rows)


class KeepOnlyIfChanged(MoveTask):
    tags = "en files condition medium"
    request = (
        "Compare incoming/rota.txt with my rota.txt. Identical? Then move the incoming one into "
        "seen/. Different in any way? Move it into changed/. Mine stays as it is regardless."
    )
    moves = (("incoming/rota.txt", "changed/rota.txt"),)

    def given(self):
        write_text("rota.txt", "Mon Sam\nTue Kit\n")
        write_text("incoming/rota.txt", "Mon Kit\nTue Sam\n")


class KeepTwoNewestSaves(MoveTask):
    tags = "en files nested hard"
    request = (
        "Each game has its own folder under saves, holding files like save-7.dat, where a bigger "
        "number is newer. Leave the two newest of each game where they are and move the older "
        "ones to attic/<game>/, names unchanged. Files that aren't save-N.dat are none of our "
        "business."
    )
    moves = tuple(
        (f"saves/{name}", f"attic/{name}")
        for name in ("Moon Farm/save-2.dat", "Moon Farm/save-9.dat", "kart/save-1.dat")
    )

    def given(self):
        write_stubs(*(source for source, _ in self.moves), "saves/kart/options.dat")
        for game, numbers in (("Moon Farm", (11, 10)), ("kart", (3, 20)), ("chess", (1,))):
            write_stubs(*(f"saves/{game}/save-{number}.dat" for number in numbers))


class PickClientChoices(Task):
    tags = "zh files nested hard"
    request = (
        "客户把选中的编号发我了，在选片.txt里，一行一个，可能带多余空格和空行。底片文件夹（含子文件夹）"
        "里文件名去掉后缀正好等于编号的，不管什么格式都复制到精修文件夹，平铺就行。"
        "一个文件都没对上的编号按原顺序写进没找到.txt，一行一个，去掉空格。"
    )
    copies = tuple(
        (f"底片/{name}", f"精修/{Path(name).name}")
        for name in ("上午/D012.raw", "上午/D012.xmp", "下午/外景/D105.raw")
    )

    def given(self):
        write_stubs(*(source for source, _ in self.copies), "底片/D0120.raw", "底片/下午/D200.raw")
        write_text("选片.txt", "D012\r\nD20\r\n\r\n D105 \r\nD077 \r\n")

    def check(self):
        rearranged(self, copies=self.copies)
        same_text("没找到.txt", "D20\nD077")

    def solve(self):
        rearrange(copies=self.copies)
        write_text("没找到.txt", "D20\nD077\n")
