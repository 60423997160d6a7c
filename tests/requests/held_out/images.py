from pathlib import Path

from kit import Task, names, new, read_photo, same, write_photo, write_text
from PIL import Image, ImageOps
from tasks.common import at_width, inputs_kept, same_pictures, write_pictures


class ImageTask(Task):
    """`expected` maps each output path to the picture that it shows."""

    def check(self):
        inputs_kept(self)
        same_pictures(self.expected())

    def solve(self):
        write_pictures(self.expected())


class UnmirrorSelfie(ImageTask):
    tags = "en images serial easy"
    request = (
        "The writing on my shirt is backwards in selfie.jpg. Flip it left to right and save it as "
        "selfie_fixed.jpg"
    )

    def given(self):
        write_photo("selfie.jpg", 600, 800)

    def expected(self):
        return {"selfie_fixed.jpg": ImageOps.mirror(read_photo("selfie.jpg"))}


class HalveScreenshot(ImageTask):
    tags = "en images serial easy"
    request = "Scale dashboard@2x.png to half its width and height, output dashboard.png"

    def given(self):
        write_photo("dashboard@2x.png", 1440, 900)

    def expected(self):
        return {"dashboard.png": at_width("dashboard@2x.png", 720)}


class BitmapForUpload(ImageTask):
    tags = "en images serial easy"
    request = "the site won't accept floorplan.bmp, can I have a copy as floorplan.png"

    def given(self):
        write_photo("floorplan.bmp", 560, 420)

    def expected(self):
        return {"floorplan.png": read_photo("floorplan.bmp")}


class TrimStatusBar(ImageTask):
    tags = "zh images serial easy"
    request = "截图.png 最上面的状态栏不要，把顶上80像素裁掉，另存为 截图_干净.png"

    def given(self):
        write_photo("截图.png", 450, 800)

    def expected(self):
        return {"截图_干净.png": read_photo("截图.png").crop((0, 80, 450, 800))}


class OnePageOfTheSpread(ImageTask):
    tags = "zh images serial medium"
    request = (
        "画册.png 是两页一起扫的，我只要右边那一半。裁出来以后逆时针转90度，再等比例缩到宽600，"
        "存成 插图.jpg"
    )

    def given(self):
        write_photo("画册.png", 1600, 1200)

    def expected(self):
        half = read_photo("画册.png").crop((800, 0, 1600, 1200))
        return {"插图.jpg": half.rotate(90, expand=True).resize((600, 400))}


class LogosInARow(ImageTask):
    tags = "en images loop medium"
    request = (
        "The logos in sponsors/ are going side by side in our footer, so they all need to be 120px "
        "tall, as wide as that makes them. Save them in footer/ as WebP, like "
        "bakery.png -> bakery.webp"
    )
    logos = (("bakery.png", 720, 240), ("garage.jpg", 480, 480), ("books.co.png", 600, 360))

    def given(self):
        for index, (name, width, height) in enumerate(self.logos):
            write_photo(f"sponsors/{name}", width, height, tint=90 * index)

    def expected(self):
        return {
            f"footer/{Path(name).stem}.webp": at_width(f"sponsors/{name}", width * 120 // height)
            for name, width, height in self.logos
        }


class ShaveScanEdges(ImageTask):
    tags = "en images loop medium"
    request = (
        "My scanner leaves a dark edge round everything. Take 25 pixels off all four sides of each "
        "picture in postcards and put the results in trimmed, same names."
    )
    cards = (("pier.jpg", 650, 450), ("old mill.jpg", 450, 700), ("stamp.png", 250, 300))

    def given(self):
        for index, (name, width, height) in enumerate(self.cards):
            write_photo(f"postcards/{name}", width, height, tint=70 * index)

    def expected(self):
        return {
            f"trimmed/{name}": ImageOps.crop(read_photo(f"postcards/{name}"), 25)
            for name in names("postcards")
        }


class LandscapeForTheScreen(ImageTask):
    tags = "en images condition medium"
    request = (
        "If notice.png is taller than it is wide, turn it 90 degrees clockwise, otherwise leave it "
        "the way round it is. Then make it 900 wide, in proportion, and save as lobby.png."
    )

    def given(self):
        write_photo("notice.png", 1200, 1160)

    def expected(self):
        return {"lobby.png": at_width("notice.png", 900)}


class CutoutsOnWhite(ImageTask):
    tags = "en images loop hard"
    request = (
        "The marketplace only takes JPEGs. Convert all the pictures in Shop Cutouts to .jpg in a "
        "folder called listing, same names and sizes. Some have see-through backgrounds and those "
        "need to come out white, last time they went black."
    )

    def given(self):
        for index, name in enumerate(("vase.png", "Blue Bowl.PNG", "jug.side.webp")):
            path = f"Shop Cutouts/{name}"
            write_photo(path, 320, 256, tint=70 * index)
            cutout = Image.new("RGBA", (480, 384))
            cutout.paste(read_photo(path), (64, 32))
            cutout.save(new(path), lossless=True)
        write_photo("Shop Cutouts/shelf.png", 500, 300, tint=210)
        write_text("Shop Cutouts/prices.txt", "vase 18\n")

    def on_white(self, name):
        cutout = Image.open(f"Shop Cutouts/{name}").convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", cutout.size, "white"), cutout).convert("RGB")

    def expected(self):
        pictures = [name for name in names("Shop Cutouts") if not name.endswith(".txt")]
        return {f"listing/{Path(name).stem}.jpg": self.on_white(name) for name in pictures}


class CapTheLongSide(ImageTask):
    tags = "zh images nested hard"
    request = (
        "现场照片 里的图要传到系统上，长边不能超过1000像素。超了的等比例缩到长边1000，没超的原样"
        "复制，别给放大了。都放到 待上传，文件名不变，方向跟打开时看到的一样，其他文件不用管。"
    )

    def given(self):
        write_photo("现场照片/大门.jpg", 1600, 1200)
        write_photo("现场照片/楼梯 2F.PNG", 750, 1250, tint=60)
        write_photo("现场照片/DSC_0315.JPG", 1500, 900, tint=120, orientation=8)
        write_photo("现场照片/电表.png", 480, 360, tint=180)
        write_text("现场照片/拍摄说明.txt", "每层拍一张\n")

    def capped(self, name):
        photo = read_photo(f"现场照片/{name}")
        return ImageOps.contain(photo, (1000, 1000)) if max(photo.size) > 1000 else photo

    def expected(self):
        photos = [name for name in names("现场照片") if not name.endswith(".txt")]
        return {f"待上传/{name}": self.capped(name) for name in photos}

    def check(self):
        super().check()
        same([name for name in self.expected() if max(read_photo(name).size) > 1000], [])
