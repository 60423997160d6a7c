from pathlib import Path

from kit import Task, read_photo, same, write_csv, write_photo, write_text
from PIL import ImageOps
from tasks.common import (
    at_width,
    inputs_kept,
    rearrange,
    rearranged,
    same_pictures,
    write_pictures,
)


class ShowsTask(Task):
    """`expected` maps each output path to the picture that it shows."""

    exact = False  # the request names the size to the pixel

    def check(self):
        inputs_kept(self)
        same_pictures(self.expected())
        if self.exact:
            for path, picture in self.expected().items():
                same(read_photo(path).size, picture.size)

    def solve(self):
        write_pictures(self.expected())


class MirrorForTransfer(ShowsTask):
    tags = "en images serial easy"
    request = (
        "Iron-on paper needs the design mirrored left to right. Do that to shirt.png and save it "
        "as shirt_transfer.png"
    )

    def given(self):
        write_photo("shirt.png", 500, 400)

    def expected(self):
        return {"shirt_transfer.png": ImageOps.mirror(read_photo("shirt.png"))}


class HalveTheMap(ShowsTask):
    tags = "en images serial easy"
    request = "map.png at half the width and half the height pls -> map_half.png"

    def given(self):
        write_photo("map.png", 1440, 900)

    def expected(self):
        return {"map_half.png": at_width("map.png", 720)}


class FloorPlanAsPng(ShowsTask):
    tags = "en images serial easy"
    request = "The council's form won't accept floorplan.bmp. Could I have a copy as floorplan.png?"

    def given(self):
        write_photo("floorplan.bmp", 620, 440)

    def expected(self):
        return {"floorplan.png": read_photo("floorplan.bmp")}


class CutTheStatusBar(ShowsTask):
    tags = "zh images serial easy"
    request = "截图.png 最上面 80 像素是状态栏，切掉，剩下的存成 截图_干净.png"
    exact = True

    def given(self):
        write_photo("截图.png", 360, 720)

    def expected(self):
        return {"截图_干净.png": read_photo("截图.png").crop((0, 80, 360, 720))}


class LeftPageOfTheSpread(ShowsTask):
    tags = "zh images serial medium"
    request = (
        "菜单.png 拍倒了，先转180度摆正。摆正以后我只要左半边，再等比缩到高 500 像素，"
        "最后存成 菜单_左页.jpg"
    )

    def given(self):
        write_photo("菜单.png", 1600, 1000)

    def expected(self):
        left = read_photo("菜单.png").rotate(180).crop((0, 0, 800, 1000))
        return {"菜单_左页.jpg": left.resize((400, 500))}


class AppIconSet(ShowsTask):
    tags = "en images loop medium"
    request = (
        "From logo.png (it's square) make the app icons in 48, 96, 192 and 512 px. They go in "
        "icons/, called icon-48.png and so on."
    )
    exact = True

    def given(self):
        write_photo("logo.png", 1024, 1024)

    def expected(self):
        return {f"icons/icon-{n}.png": at_width("logo.png", n) for n in (48, 96, 192, 512)}


class SlidesToWebp(ShowsTask):
    tags = "en images loop medium"
    request = (
        "Our web guy says everything has to be WebP now. Convert the JPGs and PNGs in carousel "
        "and put them in carousel_webp, same size, same names apart from the extension."
    )
    files = ("spring.jpg", "summer sale.png", "autumn.2024.jpg")

    def given(self):
        for index, name in enumerate(self.files):
            write_photo(f"carousel/{name}", 600 + 100 * index, 300, tint=90 * index)
        write_text("carousel/captions.txt", "Spring is here\n")

    def expected(self):
        return {
            f"carousel_webp/{Path(name).stem}.webp": read_photo(f"carousel/{name}")
            for name in self.files
        }


class LandscapeLabel(ShowsTask):
    tags = "en images condition medium"
    request = (
        "The label printer only does landscape. If label.png is taller than it is wide, give it a "
        "quarter turn anticlockwise; if not, leave it as it is. In both cases I want the result "
        "as print.png."
    )

    def given(self):
        write_photo("label.png", 400, 600)

    def expected(self):
        return {"print.png": read_photo("label.png").rotate(90, expand=True)}


class CutOutSpecimens(ShowsTask):
    tags = "en images loop hard"
    request = (
        "I marked out a region for each specimen in regions.csv: photo is a file in trays, left, "
        "top, right and bottom are its edges in pixels from the top-left corner. Cut each one out "
        "and save it as specimens/ID.png, using the id column exactly as written."
    )
    rows = (
        ("001", "tray A.jpg", 0, 0, 200, 150),
        ("002", "tray A.jpg", 420, 310, 780, 560),
        ("010", "tray B.PNG", 100, 400, 260, 700),
        ("10", "tray B.PNG", 300, 50, 600, 250),
    )

    def given(self):
        write_photo("trays/tray A.jpg", 800, 600)
        write_photo("trays/tray B.PNG", 600, 800, tint=120)
        write_photo("trays/tray C.jpg", 400, 400, tint=220)
        write_csv("regions.csv", [("id", "photo", "left", "top", "right", "bottom"), *self.rows])

    def expected(self):
        return {f"specimens/{r[0]}.png": read_photo(f"trays/{r[1]}").crop(r[2:]) for r in self.rows}


class ScreenTheEntries(Task):
    tags = "zh images nested hard"
    request = (
        "摄影比赛初筛。投稿 下面每位作者一个文件夹，照片的短边至少 800 像素才算合格。合格的复制到 "
        "初筛/合格，不够的复制到 初筛/退回，文件名前面都加上作者文件夹的名字，比如 张三_晨雾.jpg。"
        "作品说明那些不是图片的别管。"
    )
    entries = (
        ("张三", "晨雾.jpg", 1200, 800),
        ("张三", "长桥.JPG", 2000, 600),
        ("李四", "晨雾.jpg", 799, 1200),
        ("李四", "老街 2.png", 900, 1400),
        ("王五", "猫.jpeg", 1000, 1000),
    )

    def given(self):
        for index, (author, name, width, height) in enumerate(self.entries):
            write_photo(f"投稿/{author}/{name}", width, height, tint=50 * index)
        write_text("投稿/张三/作品说明.txt", "摄于清晨\n")

    def copies(self):
        return [
            (f"投稿/{who}/{name}", f"初筛/{'合格' if min(size) >= 800 else '退回'}/{who}_{name}")
            for who, name, *size in self.entries
        ]

    def check(self):
        rearranged(self, copies=self.copies())

    def solve(self):
        rearrange(copies=self.copies())
