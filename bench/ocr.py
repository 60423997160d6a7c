"""Print the character accuracy of `image.text` on straight and on skewed, noisy pages.

The texts are model-written. A page is drawn in Noto CJK at 11 points, and spaces are not counted.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

FONT = "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
SIMPLIFIED_CHINESE = 2
TEXTS = {
    "English": """Invoice 2024-0317, dated 14 March 2024, is due within 30 days.
We delivered 12 boxes of copy paper at 24.90 each, and 3 toner
cartridges at 86.50 each, to your warehouse on Harbour Road.
The total is 558.30 before tax. Please quote the invoice number
with your payment, and tell us within a week if anything is damaged.
Our office is closed from 29 March to 2 April. Orders that arrive
in that time will be shipped on the first working day after it.""",
    "Chinese": """发票号码20240317，开票日期为2024年3月14日，请在三十天内付款。
本次共交付复印纸十二箱，每箱24.90元；墨盒三个，每个86.50元。
货物已送到贵公司位于港口路的仓库，税前合计558.30元。
付款时请注明发票号码。如果发现货物损坏，请在一周内通知我们。
本公司三月二十九日至四月二日放假，期间收到的订单，
将在节后第一个工作日安排发货。感谢各位长期以来的支持与合作。""",
}
# Dots per inch, degrees of skew, and the depth of the noise in shades of gray.
SCANS = {"straight, 300 dpi": (300, 0, 0), "2° skew, noise, 200 dpi": (200, 2, 70)}


def scan(text: str, dpi: int, skew: int, noise: int) -> Image.Image:
    size = 11 * dpi // 72
    page = Image.new("L", (7 * dpi, 3 * dpi), 255)
    font = ImageFont.truetype(FONT, size, index=SIMPLIFIED_CHINESE)
    ImageDraw.Draw(page).multiline_text((dpi // 2, dpi // 2), text, 0, font, spacing=size // 2)
    if not noise:
        return page
    page = page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
    grain = Image.frombytes("L", page.size, random.Random(1).randbytes(page.width * page.height))
    grain = grain.point([shade * noise // 255 for shade in range(256)])
    return ImageChops.subtract(page.filter(ImageFilter.GaussianBlur(0.6)), grain)


def accuracy(found: str, right: str) -> float:
    """One minus the edit distance for each character of `right`."""
    found, right = "".join(found.split()), "".join(right.split())
    distances = list(range(len(right) + 1))
    for row, seen in enumerate(found, 1):
        above, distances = distances, [row]
        for column, meant in enumerate(right):
            changed = above[column] + (seen != meant)
            distances.append(min(changed, above[column + 1] + 1, distances[column] + 1))
    return 1 - distances[-1] / len(right)


def recognize(tenon: Path, page: Image.Image) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        page.save(folder / "page.png")
        read = {"id": "read", "kind": "node", "node": "image.text"}
        save = {"id": "save", "kind": "node", "node": "file.write"}
        steps = [
            {**read, "arguments": {"image": "page.png"}},
            {**save, "arguments": {"path": "page.txt"}},
        ]
        (folder / "plan.json").write_text(json.dumps({"name": "read", "steps": steps}))
        environment = {**os.environ, "TENON_HOME": str(folder / "home")}
        for command in ["compile plan.json --out read.json", "run read.json --yes"]:
            arguments = [str(tenon), *command.split()]
            subprocess.run(arguments, cwd=folder, env=environment, check=True, capture_output=True)
        return (folder / "page.txt").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenon", type=Path, required=True)
    tenon = parser.parse_args().tenon.resolve()
    for language, text in TEXTS.items():
        for kind, settings in SCANS.items():
            found = recognize(tenon, scan(text, *settings))
            print(f"{language}, {kind}: {accuracy(found, text):.1%}")


if __name__ == "__main__":
    main()
