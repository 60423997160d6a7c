from pathlib import Path

from kit import Task, names, new, read_photo, same, write_csv, write_photo, write_text
from PIL import Image, ImageOps
from tasks.common import at_width, inputs_kept, same_pictures, same_table, write_pictures
from tasks.images import PictureTask


class MirrorTransfer(PictureTask):
    tags = "en images serial easy"
    request = (
        "Iron-on transfers print backwards, so I need tshirt.png mirrored left to right: print.png"
    )

    def given(self):
        write_photo("tshirt.png", 500, 400)

    def expected(self):
        return {"print.png": ImageOps.mirror(read_photo("tshirt.png"))}


class CutOffTaskbar(PictureTask):
    tags = "en images serial easy"
    request = "chop the bottom 60 px off screenshot.png (thats my taskbar) and save as slide.png"

    def given(self):
        write_photo("screenshot.png", 800, 450)

    def expected(self):
        return {"slide.png": read_photo("screenshot.png").crop((0, 0, 800, 390))}


class QuarterSizeMap(PictureTask):
    tags = "en images serial easy"
    request = "map_small.png please: map.bmp at 25% of its width and height"

    def given(self):
        write_photo("map.bmp", 1200, 880)

    def expected(self):
        return {"map_small.png": at_width("map.bmp", 300)}


class ExamPhotoSize(PictureTask):
    tags = "zh images serial easy"
    request = "报名网站要求照片正好宽295高413像素。证件照.png直接拉成这个尺寸，别裁，变形没关系，存报名照.jpg"

    def given(self):
        write_photo("证件照.png", 600, 700)

    def expected(self):
        return {"报名照.jpg": read_photo("证件照.png").resize((295, 413))}

    def check(self):
        super().check()
        same(read_photo("报名照.jpg").size, (295, 413))


class BeforeAndAfter(PictureTask):
    tags = "zh images serial medium"
    request = (
        "做张对比图 对比.png：装修前.jpg 在左，装修后.jpg 在右，两张都先等比缩到高 300，"
        "紧挨着拼，不留缝不加字"
    )

    def given(self):
        write_photo("装修前.jpg", 800, 600)
        write_photo("装修后.jpg", 600, 900, tint=200)

    def expected(self):
        both = Image.new("RGB", (600, 300))
        both.paste(at_width("装修前.jpg", 400))
        both.paste(at_width("装修后.jpg", 200), (400, 0))
        return {"对比.png": both}


class StampTheLogo(PictureTask):
    tags = "en images loop medium"
    request = (
        "People keep nicking our photos. Put logo.png, as it is, in the bottom right corner of "
        "each picture in listings, 10 pixels in from both edges. Results to branded/, same names."
    )

    def given(self):
        Image.new("RGB", (120, 80), "navy").save("logo.png")
        write_photo("listings/kitchen.png", 400, 300)
        write_photo("listings/front door.jpg", 280, 420, tint=90)
        write_photo("listings/yard.png", 500, 240, tint=180)

    def expected(self):
        pictures = {f"branded/{n}": read_photo(f"listings/{n}") for n in names("listings")}
        for picture in pictures.values():
            picture.paste(read_photo("logo.png"), (picture.width - 130, picture.height - 90))
        return pictures


class AppIconSet(PictureTask):
    tags = "en images loop medium"
    request = (
        "From master.png make square icons at 32, 48, 128 and 512 px: icons/icon-32.png and so on"
    )

    def given(self):
        write_photo("master.png", 1024, 1024)

    def expected(self):
        return {f"icons/icon-{n}.png": at_width("master.png", n) for n in (32, 48, 128, 512)}


class LandscapeForTheFrame(PictureTask):
    tags = "en images condition medium"
    request = (
        "The display in our lobby only does landscape. If flyer.png is taller than it is wide, "
        "turn it 90° anticlockwise, and if not leave it how it is. I need lobby.png in both cases."
    )

    def given(self):
        write_photo("flyer.png", 480, 520)

    def expected(self):
        return {"lobby.png": read_photo("flyer.png").rotate(90, expand=True)}


class StickersOnWhite(PictureTask):
    tags = "en images loop hard"
    request = (
        "The print shop won't take PNGs. Convert all the ones under stickers, subfolders too, to "
        ".jpg in a folder called print with the same subfolders and base names. See-through parts "
        "have to come out white, last time they went black."
    )
    files = ("star.png", "animals/fox.PNG", "animals/sea/crab v1.2.png")

    def given(self):
        for index, name in enumerate(self.files):
            write_photo(f"stickers/{name}", 320, 240, tint=80 * index)
            sticker = read_photo(f"stickers/{name}").convert("RGBA")
            sticker.paste((0, 0, 0, 0), (0, 0, 64 * index, 240))
            sticker.save(new(f"stickers/{name}"))
        write_text("stickers/animals/credits.txt", "Drawn by Robin\n")

    def expected(self):
        pictures = {}
        for name in self.files:
            sticker = Image.open(f"stickers/{name}")
            flat = Image.alpha_composite(Image.new("RGBA", sticker.size, "white"), sticker)
            pictures[f"print/{name[:-4]}.jpg"] = flat.convert("RGB")
        return pictures


class ScreenContestEntries(Task):
    tags = "zh images nested hard"
    request = (
        "摄影比赛初筛：投稿 里的图片，短边不到600像素的不合格，登记到 退稿.csv（文件名、短边两列，"
        "文件名带后缀不带路径）。合格的等比缩到长边500，存成 入围/原名.png，后缀换掉。"
    )
    entries = (
        ("晨雾.jpg", 1000, 600),
        ("古塔.JPG", 800, 1600),
        ("长卷.png", 2000, 599),
        ("小猫.jpg", 480, 640),
    )
    rejected = (("文件名", "短边"), ("长卷.png", 599), ("小猫.jpg", 480))

    def given(self):
        for index, (name, width, height) in enumerate(self.entries):
            write_photo(f"投稿/{name}", width, height, tint=60 * index)
        write_text("投稿/须知.txt", "每人限投一张\n")

    def accepted(self):
        return {
            f"入围/{Path(name).stem}.png": ImageOps.contain(read_photo(f"投稿/{name}"), (500, 500))
            for name, *size in self.entries
            if min(size) >= 600
        }

    def check(self):
        inputs_kept(self)
        same_pictures(self.accepted())
        same_table("退稿.csv", self.rejected)

    def solve(self):
        write_pictures(self.accepted())
        write_csv("退稿.csv", self.rejected)
