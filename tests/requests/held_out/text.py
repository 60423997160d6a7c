"""Model-written requests about text files."""

import json
import re
import sys
from pathlib import Path
from typing import ClassVar

from kit import (
    Task,
    write_csv,
    write_text,
)

sys.path.insert(0, str(Path(__file__).parent))
from checks import files_turn, lines, lines_turn, table_turn, write_files

DOOR_LOG = [
    "08:01 GRANTED card=311 door=front",
    "08:14 DENIED card=902 door=lab",
    "09:30 DENIED card=455 door=front",
    "12:02 GRANTED card=902 door=front",
    "18:47 DENIED card=902 door=store",
]


class DeniedAtTheDoor(Task):
    tags = "en easy text revision"

    def given(self):
        write_text("door.log", "\n".join(DOOR_LOG) + "\n")

    def turns(self):
        return [
            lines_turn(
                "Security wants the lines of door.log that say DENIED, in denied.txt",
                "denied.txt",
                [line for line in DOOR_LOG if "DENIED" in line],
            ),
            lines_turn(
                (
                    "Actually they just want the card numbers from those lines, digits only, each "
                    "one once, one per line."
                ),
                "denied.txt",
                ["902", "455"],
                ordered=False,
            ),
        ]


class NewOfficeAddress(Task):
    tags = "zh easy text"
    text = "本公司位于银杏路8号。\n来访请提前预约。\n快递请寄银杏路8号前台。"

    def given(self):
        write_text("须知.txt", self.text)

    def turns(self):
        request = "公司搬家了，须知.txt 里的“银杏路8号”全换成“滨江大道66号”，另存为 须知_新.txt"
        return [
            lines_turn(
                request, "须知_新.txt", lines(self.text.replace("银杏路8号", "滨江大道66号"))
            )
        ]


class TidyGuestList(Task):
    tags = "en easy text"

    def given(self):
        write_text("guests.txt", "Petra\nAlan\nZoe\nAlan\nMalik\nPetra\n")

    def turns(self):
        request = "guests.txt has one name a line. sort it, remove repeats, save as door_list.txt"
        return [lines_turn(request, "door_list.txt", ["Alan", "Malik", "Petra", "Zoe"])]


class JoinedHandovers(Task):
    tags = "en easy text"

    def given(self):
        write_files(
            {
                "handover/2026-05-02.txt": "Boiler serviced.\n",
                "handover/2026-05-01.txt": "Lift stuck.\nEngineer called.",
                "handover/2026-05-03.txt": "All quiet.\n",
            }
        )

    def turns(self):
        request = (
            "Join the notes in the handover folder into one week.txt in file name order, each "
            "starting on a new line. Only their text, no headings or dividers."
        )
        return [
            lines_turn(
                request,
                "week.txt",
                ["Lift stuck.", "Engineer called.", "Boiler serviced.", "All quiet."],
            )
        ]


class MaskedPhoneNumbers(Task):
    tags = "zh medium text loop"
    files: ClassVar = {
        "回访/周一.txt": "客户13800001111说已收到，备用号码15900002222。",
        "回访/周二.txt": "工单20260518，电话 18600003333",
    }

    def given(self):
        write_files(self.files)

    def turns(self):
        request = (
            "“回访”里的txt要发给外包，得先脱敏：11位手机号中间四位换成****，像138****1111这样，"
            "别的数字不要动。处理好的同名放到“脱敏”文件夹。"
        )
        masked = {
            path.replace("回访", "脱敏"): re.sub(r"(1\d\d)\d{4}(\d{4})", r"\1****\2", text)
            for path, text in self.files.items()
        }
        return [files_turn(request, self.files, self.files | masked)]


class LockerNotes(Task):
    tags = "en medium text loop"
    rows = (("Name", "Locker", "Code"), ("Ada", 14, "0471"), ("Bram", 3, "9920"))

    def given(self):
        write_csv("lockers.csv", self.rows)

    def turns(self):
        request = (
            "For everyone in lockers.csv write a file notes/<Name>.txt that says exactly: "
            '"Hi <Name>, your locker is number <Locker> and the code is <Code>."'
        )
        notes = {
            f"notes/{name}.txt": (
                f"Hi {name}, your locker is number {locker} and the code is {code}."
            )
            for name, locker, code in self.rows[1:]
        }
        return [files_turn(request, {}, notes)]


class BookingsFromJson(Task):
    tags = "en medium text serial condition"

    def given(self):
        bookings = [
            {"room": room, "cancelled": cancelled, "organiser": {"name": name, "ext": ext}}
            for room, cancelled, name, ext in (
                ("Oak", False, "Ada", 21),
                ("Elm", True, "Bram", 35),
                ("Ash", False, "Cleo", 48),
            )
        ]
        write_text("rooms.json", json.dumps({"site": "HQ", "bookings": bookings}))

    def turns(self):
        request = (
            "The room system gave me rooms.json and I can't read it. Could you put the bookings "
            "that aren't cancelled in rooms.csv, with columns Room and Organiser (their name)?"
        )
        return [
            table_turn(
                request, "rooms.csv", [("Room", "Organiser"), ("Oak", "Ada"), ("Ash", "Cleo")]
            )
        ]


class ActionsFromMinutes(Task):
    tags = "en hard text loop nested"

    def given(self):
        write_files(
            {
                "minutes/april.txt": (
                    "Budget agreed.\nACTION: Ada - order chairs\n"
                    "No action on parking.\nACTION: Bram - book the follow-up\n"
                ),
                "minutes/may.txt": "Nothing arising.\n",
                "minutes/june.txt": "ACTION: Ada - chase quotes, twice\nClosed at five.\n",
            }
        )

    def turns(self):
        request = (
            'In the minutes folder, action points are lines like "ACTION: Ada - order chairs". '
            "Collect them all in actions.csv with the columns Meeting (file name without .txt), "
            "Owner and Task. Some meetings have several and some none."
        )
        rows = [
            ("Meeting", "Owner", "Task"),
            ("april", "Ada", "order chairs"),
            ("april", "Bram", "book the follow-up"),
            ("june", "Ada", "chase quotes, twice"),
        ]
        return [table_turn(request, "actions.csv", rows)]
