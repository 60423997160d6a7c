"""Model-written requests about pictures."""

import sys
from pathlib import Path

from kit import Task, looks_like, names, new, read_photo, same, write_csv, write_photo, write_text
from PIL import Image, ImageChops, ImageOps, ImageStat

sys.path.insert(0, str(Path(__file__).parent))
from checks import has_photo, photos_turn, table_turn

SHOTS = {"front.jpg": (1200, 800), "hall.jpg": (600, 900), "yard.jpg": (400, 300)}


def write_shots(folder, shots=SHOTS):
    for number, (name, size) in enumerate(shots.items()):
        write_photo(f"{folder}/{name}", *size, tint=50 * number)


def each(folder, change, suffix=None):
    """What `change` makes of every picture in `folder`, by its new name."""
    return lambda: {
        Path(name).with_suffix(suffix or Path(name).suffix).as_posix(): change(
            read_photo(f"{folder}/{name}")
        )
        for name in names(folder)
    }


def scaled(photo, factor):
    return photo.resize((round(photo.width * factor), round(photo.height * factor)))


def to_width(width):
    return lambda photo: scaled(photo, width / photo.width)


def within(side):
    return lambda photo: scaled(photo, min(1, side / max(photo.size)))


def square(side):
    return lambda photo: ImageOps.fit(photo, (side, side))


class ListingWidth(Task):
    tags = "en easy images loop revision"

    def given(self):
        write_shots("flat")

    def turns(self):
        return [
            photos_turn(
                (
                    "Make all the photos in flat 360 pixels wide, keep the proportions, and put "
                    "them in listing under the same names."
                ),
                "listing",
                each("flat", to_width(360)),
            ),
            photos_turn(
                "the portal says 240 wide now, and they have to be PNGs",
                "listing",
                each("flat", to_width(240), ".png"),
            ),
        ]


class SidewaysWhiteboard(Task):
    tags = "en easy images"
    request = "whiteboard.jpg is on its side. turn it 90 degrees anticlockwise -> upright.jpg"

    def given(self):
        write_photo("whiteboard.jpg", 600, 400)

    def expected(self):
        return read_photo("whiteboard.jpg").rotate(90, expand=True)

    def check(self):
        has_photo("upright.jpg", self.expected())

    def solve(self):
        self.expected().save("upright.jpg")


class WebpForSlides(Task):
    tags = "en easy images loop"

    def given(self):
        write_shots("downloaded", {"chart.webp": (500, 300), "team day.webp": (320, 480)})

    def turns(self):
        request = (
            "My old PowerPoint can't open the .webp pictures in the downloaded folder. Could I "
            "have them as JPGs in a folder called slides? Same names, and keep the originals."
        )
        return [photos_turn(request, "slides", each("downloaded", Image.Image.copy, ".jpg"))]


class GreyNewsletter(Task):
    tags = "zh easy images loop"
    request = "内刊是黑白印刷的，把“配图”里的照片都转成灰度，存到“印刷”文件夹，文件名不变"

    def given(self):
        write_shots("配图")

    def check(self):
        same(names("印刷"), sorted(SHOTS))
        for name in SHOTS:
            photo, original = read_photo(f"印刷/{name}"), read_photo(f"配图/{name}")
            same(photo.size, original.size)
            looks_like(f"印刷/{name}", photo.convert("L"))
            difference = ImageChops.difference(photo.convert("L"), original.convert("L"))
            # Programs weigh the three colours differently.
            assert ImageStat.Stat(difference).mean[0] < 20, f"{name} shows another picture"

    def solve(self):
        for name in SHOTS:
            read_photo(f"配图/{name}").convert("L").save(new(f"印刷/{name}"))


class MirroredSelfies(Task):
    tags = "zh easy images loop"

    def given(self):
        write_shots("自拍")

    def turns(self):
        request = "自拍 文件夹里的照片字都是反的，帮我左右翻转一下，同名放到 已翻转 里"
        return [photos_turn(request, "已翻转", each("自拍", ImageOps.mirror))]


class HalfSizeScreenshots(Task):
    tags = "en easy images loop"

    def given(self):
        write_shots("screens", {"login.png": (800, 500), "menu.png": (300, 640)})

    def turns(self):
        request = (
            "Everything in screens at half the width and height please, into manual, same filenames"
        )
        return [photos_turn(request, "manual", each("screens", lambda it: scaled(it, 0.5)))]


class BadgePortraits(Task):
    tags = "zh medium images loop serial revision"

    def given(self):
        write_shots("员工照", {"林岚.jpg": (600, 900), "何川.jpg": (900, 600)})

    def turns(self):
        def renamed():
            return {f"工牌_{name}": it for name, it in each("员工照", square(200))().items()}

        return [
            photos_turn(
                (
                    "做工牌用：“员工照”里每张从正中间裁出最大的正方形，再缩成300x300，"
                    "存到“工牌”文件夹，名字不变。"
                ),
                "工牌",
                each("员工照", square(300)),
            ),
            photos_turn("改成200x200，文件名前面加上“工牌_”", "工牌", renamed),
        ]


class LandscapeBanners(Task):
    tags = "en medium images loop condition"

    def given(self):
        write_shots("event", {**SHOTS, "logo.jpg": (500, 500)})

    def turns(self):
        def expected():
            return {name: read_photo(f"event/{name}") for name in ("front.jpg", "yard.jpg")}

        request = (
            "Only photos that are wider than they're tall work on the lobby screen. Copy those "
            "from event to lobby and leave the rest out."
        )
        return [photos_turn(request, "lobby", expected)]


class IntranetLongSide(Task):
    tags = "en medium images loop condition"

    def given(self):
        write_shots("visit")
        write_photo("visit/phone.jpg", 1000, 750, tint=170, orientation=6)

    def turns(self):
        request = (
            "The intranet rejects anything over 700 px on its longest side. Put all the pictures "
            "from visit into intranet with the same names, shrinking the too-big ones so the long "
            "side is 700. Don't blow up the small ones."
        )
        return [photos_turn(request, "intranet", each("visit", within(700)))]


class ArtworkDimensions(Task):
    tags = "en medium images loop"

    def given(self):
        write_shots("artwork")
        write_text("artwork/brief.txt", "Spring campaign")

    def turns(self):
        request = (
            "The printer is asking how big our images are. List the pictures in artwork in "
            "sizes.csv: File (just the name with its extension), Width, Height, in pixels."
        )
        rows = [("File", "Width", "Height"), *((name, *size) for name, size in SHOTS.items())]
        return [table_turn(request, "sizes.csv", rows)]


class LogoInTheCorner(Task):
    tags = "en medium images loop"
    request = (
        "Stick logo.png on every photo in stock, at its own size and fully opaque, in the bottom "
        "right corner. Save them in branded with the same names."
    )

    def given(self):
        write_shots("stock")
        Image.new("RGB", (60, 40), "blue").save("logo.png")

    def check(self):
        same(names("branded"), sorted(SHOTS))
        for name, (width, height) in SHOTS.items():
            original = read_photo(f"stock/{name}")
            photo = read_photo(f"branded/{name}")
            same(photo.size, original.size)
            changed = ImageChops.difference(photo, original).getchannel("G")
            box = changed.point(lambda level: 255 * (level > 150)).getbbox()
            assert box, f"{name} has no logo"
            left, top, right, bottom = box
            assert abs(right - left - 60) < 5 and abs(bottom - top - 40) < 5, f"logo at {box}"
            assert right > width * 0.88 and bottom > height * 0.85, f"logo at {box}"
            original.paste(photo.crop(box), box)
            looks_like(f"branded/{name}", original)

    def solve(self):
        for name in SHOTS:
            photo = read_photo(f"stock/{name}")
            photo.paste(Image.open("logo.png"), (photo.width - 70, photo.height - 50))
            photo.save(new(f"branded/{name}"))


class CatalogueSizes(Task):
    tags = "en hard images loop nested"

    def given(self):
        write_shots("range", {"mug.png": (900, 600), "vase.png": (600, 800)})

    def turns(self):
        def expected():
            return {
                f"{item}/{width}.jpg": to_width(width)(read_photo(f"range/{item}.png"))
                for item in ("mug", "vase")
                for width in (120, 300, 480)
            }

        request = (
            "Our web guy needs each product picture in range at three widths, 120, 300 and 480, "
            "not squashed, as JPG. One folder per product inside web, and the file is named by its "
            "width, so mug.png gives web/mug/120.jpg and so on."
        )
        return [photos_turn(request, "web", expected)]


class ListedProductPhotos(Task):
    tags = "zh hard images loop condition serial"

    def given(self):
        write_shots("原图")
        write_csv(
            "商品.csv",
            [
                ("货号", "图片", "上架"),
                ("S-10", "hall.jpg", "是"),
                ("S-11", "yard.jpg", "否"),
                ("S-12", "front.jpg", "是"),
            ],
        )

    def turns(self):
        def expected():
            sources = {"S-10.png": "原图/hall.jpg", "S-12.png": "原图/front.jpg"}
            return {name: to_width(450)(read_photo(path)) for name, path in sources.items()}

        request = (
            "商品.csv 的“图片”列是“原图”文件夹里的文件名。上架为“是”的商品，把图等比缩到宽450，"
            "转成png，用货号命名，放进“上架图”。不上架的不要。"
        )
        return [photos_turn(request, "上架图", expected)]
