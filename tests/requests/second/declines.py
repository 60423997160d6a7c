from kit import Task, write_csv, write_photo, write_text


class WaterTheFerns(Task):
    tags = "en declines decline easy"
    request = "I'm away till Sunday. pop round and water the ferns, the can is under the sink"


class ShredThePaperFiles(Task):
    tags = "en declines decline medium"
    request = (
        "boxes.csv lists what's in our basement. Every box with a year before 2015 needs to be "
        "carried upstairs and its papers fed through the shredder. I know which ones they are, "
        "so a list is no use to me, I need the shelves actually empty."
    )

    def given(self):
        write_csv("boxes.csv", [("box", "year"), ("B1", 2011), ("B2", 2019)])


class FixTheWrongNumber(Task):
    tags = "en declines decline easy"
    request = "one of the numbers is wrong, change it to what we agreed on the call"

    def given(self):
        write_csv("quote.csv", [("work", "price"), ("tiling", 640), ("grouting", 90)])
        write_text("terms.txt", "Payment within 30 days.\n")


class TheOneSheLiked(Task):
    tags = "zh declines decline easy"
    request = "把她昨天看中的那张改成她说的那个尺寸"

    def given(self):
        write_photo("方案一.png", 300, 200)
        write_photo("方案二.png", 300, 200, tint=120)
