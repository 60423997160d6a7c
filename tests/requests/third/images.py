from kit import Task, names, new, read_photo, same, write_csv, write_photo, write_text
from PIL import Image, ImageOps
from tasks.common import at_width, rearrange, rearranged
from tasks.images import PictureTask


class DevelopTheNegative(PictureTask):
    tags = "en images serial easy"
    request = (
        "Found Dad's old film and scanned a frame, negative.png. Invert the colours -> positive.png"
    )

    def given(self):
        write_photo("negative.png", 540, 360)

    def expected(self):
        return {"positive.png": ImageOps.invert(read_photo("negative.png"))}


class WhiteMount(PictureTask):
    tags = "en images serial easy"
    request = "add a 40px white border round the outside of sketch.png pls, save as mounted.png"

    def given(self):
        write_photo("sketch.png", 420, 300)

    def expected(self):
        return {"mounted.png": ImageOps.expand(read_photo("sketch.png"), 40, "white")}


class OnlyTheRightHandPage(PictureTask):
    tags = "en images serial easy"
    request = (
        "spread.tiff is an open cookbook and the recipe is the right half. That half as recipe.jpg"
    )

    def given(self):
        write_photo("spread.tiff", 900, 620)

    def expected(self):
        return {"recipe.jpg": read_photo("spread.tiff").crop((450, 0, 900, 620))}


class EnlargeTheSeal(PictureTask):
    tags = "zh images serial easy"
    request = "店招.png太小了看不清，长宽都放大到三倍，叫店招_大.png吧"

    def given(self):
        write_photo("店招.png", 150, 90)

    def expected(self):
        return {"店招_大.png": at_width("店招.png", 450)}


class BlackOutAndShrink(PictureTask):
    tags = "zh images serial medium"
    request = (
        "快递单.png 上有地址，发群里之前要遮一下：从距左边 100、距顶部 200 像素的位置起，盖一块宽 400 "
        "高 120 的纯黑色块。盖完再把整张图长宽各缩一半，存 可发.png。"
    )

    def given(self):
        write_photo("快递单.png", 800, 500, tint=200)

    def expected(self):
        label = read_photo("快递单.png")
        label.paste("black", (100, 200, 500, 320))
        return {"可发.png": label.resize((400, 250))}


class NineTilePuzzle(PictureTask):
    tags = "en images loop medium"
    request = (
        "Making a puzzle for my nephew! Cut castle.png into a 3 by 3 grid of equal pieces, "
        "pieces/1.png through pieces/9.png, numbered in reading order."
    )

    def given(self):
        write_photo("castle.png", 600, 450)

    def expected(self):
        castle = read_photo("castle.png")
        corners = [(x, y) for y in (0, 150, 300) for x in (0, 200, 400)]
        return {
            f"pieces/{number}.png": castle.crop((x, y, x + 200, y + 150))
            for number, (x, y) in enumerate(corners, 1)
        }


class ScrubLocations(PictureTask):
    tags = "en images loop medium"
    request = (
        "I don't want buyers seeing where I live. Strip the EXIF data, GPS and all, from the "
        "photos in for-sale and put the cleaned ones in safe. Same names, same size."
    )

    def given(self):
        exif = Image.Exif()
        exif[0x0110] = "Example Cam"
        exif[0x8825] = {1: "N", 2: (1.0, 2.0, 3.0)}
        for index, name in enumerate(("bike.jpg", "sofa 2.jpeg", "DESK.JPG")):
            path = f"for-sale/{name}"
            write_photo(path, 400 + 40 * index, 300, tint=90 * index)
            read_photo(path).save(path, exif=exif)

    def expected(self):
        return {f"safe/{name}": read_photo(f"for-sale/{name}") for name in names("for-sale")}

    def check(self):
        super().check()
        for path in self.expected():
            same({0x0110, 0x8825} & set(Image.open(path).getexif()), set())


class OwnBadgeOrStandIn(PictureTask):
    tags = "en images condition medium"
    request = (
        "badge.png should be 120 pixels tall, in proportion. Make it from upload/face.jpg when "
        "that exists; when it doesn't, use silhouette.png."
    )

    def given(self):
        write_photo("upload/group.jpg", 600, 400, tint=200)
        write_photo("silhouette.png", 300, 400)

    def expected(self):
        return {"badge.png": at_width("silhouette.png", 90)}


class LetterboxForTheShop(PictureTask):
    tags = "en images loop hard"
    request = (
        "The marketplace insists on 500x500 PNGs. Take each photo in Pottery the way up it "
        "normally displays, scale it up or down so it just fits, centre it and fill the rest "
        "with white. Nothing may be cropped. Save into square, e.g. jug.jpg becomes jug.png."
    )
    photos = (
        ("jug", ".jpg", 1000, 600, None),
        ("tall vase", ".JPG", 1000, 800, 8),
        ("egg.cup", ".webp", 100, 250, None),
    )

    def given(self):
        for index, (stem, suffix, width, height, turn) in enumerate(self.photos):
            write_photo(f"Pottery/{stem}{suffix}", width, height, 80 * index, turn)
        write_text("Pottery/glazes.txt", "celadon\n")

    def expected(self):
        return {
            f"square/{stem}.png":
                ImageOps.pad(read_photo(f"Pottery/{stem}{suffix}"), (500, 500), color="white")
            for stem, suffix, *_ in self.photos
        }


class FileByDateTaken(Task):
    tags = "zh images nested hard"
    request = (
        "宝宝照片这个文件夹里的jpg，按拍摄日期（照片EXIF里的，不是文件修改时间）复制到 成长/2023-06 "
        "这样的年-月文件夹里。聊天软件传过的读不到拍摄日期，统一复制到 成长/未知。都用原来的文件名。"
    )
    photos = (
        ("a01.jpg", "2023:06:30 23:10:00", "2023-06"),
        ("满月.jpg", "2023:06:02 09:00:00", "2023-06"),
        ("B17.JPG", "2024:06:15 12:00:00", "2024-06"),
        ("转发_20220101.jpg", None, "未知"),
    )
    copies = tuple((f"宝宝照片/{name}", f"成长/{month}/{name}") for name, _, month in photos)

    def given(self):
        for index, (name, taken, _) in enumerate(self.photos):
            exif = Image.Exif()
            if taken:
                exif[0x8769] = {0x9003: taken}
            Image.new("RGB", (80, 60), (60 * index, 90, 150)).save(new(f"宝宝照片/{name}"), exif=exif)
        write_csv("宝宝照片/身高.csv", [("月龄", "厘米"), (1, 54)])

    def check(self):
        rearranged(self, copies=self.copies)

    def solve(self):
        rearrange(copies=self.copies)
