"""Model-written requests about tables, in English."""

import datetime
import sys
from pathlib import Path

from kit import (
    Task,
    names,
    same,
    write_csv,
    write_text,
    write_xlsx,
)

sys.path.insert(0, str(Path(__file__).parent))
from checks import has_table, table_turn

PERMITS = [
    ("Permit", "Holder", "Zone", "Fee", "Paid"),
    ("P-11", "Okafor", "North", 120, "yes"),
    ("P-12", "Lindqvist", "South", 95, "no"),
    ("P-13", "Baptiste", "North", 1050, "no"),
    ("P-14", "Moreau", "East", 240, "yes"),
    ("P-15", "Tanaka", "North", 310, "no"),
    ("P-16", "Whitlock", "South", 100, "no"),
]
TRIPS = [
    ("Date", "Driver", "Van", "Miles"),
    ("2026-01-12", "Ines", "V1", 42),
    ("2026-01-30", "Raj", "V2", 118),
    ("2026-02-03", "Ines", "V2", 64),
    ("2026-02-17", "Tom", "V1", 9),
    ("2026-02-28", "Raj", "V2", 75),
    ("2026-03-01", "Ines", "V1", 130),
]


class UnpaidPermits(Task):
    tags = "en easy tables revision"

    def given(self):
        write_csv("permits.csv", PERMITS)

    def turns(self):
        unpaid = [row for row in PERMITS[1:] if row[4] == "no"]
        large = sorted((row for row in unpaid if row[3] >= 100), key=lambda row: -row[3])
        return [
            table_turn(
                "from permits.csv pull the rows where Paid is no into chase.csv",
                "chase.csv",
                [PERMITS[0], *unpaid],
            ),
            table_turn(
                "Not worth chasing a Fee under 100, drop those. And biggest fee first.",
                "chase.csv",
                [PERMITS[0], *large],
                ordered=True,
            ),
            table_turn(
                "last thing, I only need the Holder and Fee columns",
                "chase.csv",
                [("Holder", "Fee"), *((row[1], row[3]) for row in large)],
                ordered=True,
            ),
        ]


class MileageForAccounts(Task):
    tags = "en easy tables"

    def given(self):
        write_csv("mileage.csv", TRIPS)

    def turns(self):
        request = "Accounts won't take CSVs any more. Can you turn mileage.csv into mileage.xlsx?"
        return [table_turn(request, "mileage.xlsx", TRIPS, ordered=True)]


class HoldersAlphabetically(Task):
    tags = "en easy tables"

    def given(self):
        write_xlsx("permits.xlsx", Permits=PERMITS)

    def turns(self):
        rows = [PERMITS[0], *sorted(PERMITS[1:], key=lambda row: row[1])]
        request = "permits.xlsx, A to Z by Holder, save as gate_list.xlsx"
        return [table_turn(request, "gate_list.xlsx", rows, ordered=True)]


class RotaWithoutPay(Task):
    tags = "en easy tables"
    rows = (
        ("Name", "Hourly Rate", "Shift", "Home Phone", "Desk"),
        ("Ada", 17.5, "early", "555-0101", "D4"),
        ("Bram", 21, "late", "555-0102", "D1"),
        ("Cleo", 19, "early", "555-0103", "D9"),
    )

    def given(self):
        write_xlsx("rota.xlsx", Rota=self.rows)

    def turns(self):
        request = (
            "I want to pin the rota up in the kitchen, but rota.xlsx has things in it that people "
            "shouldn't see. Make me a copy called rota_public.xlsx without Hourly Rate and "
            "Home Phone."
        )
        return [table_turn(request, "rota_public.xlsx", [row[::2] for row in self.rows], True)]


class RaffleEntries(Task):
    tags = "en easy tables"
    rows = (
        ("Badge", "Name", "Time"),
        ("B7", "Noor", "09:02"),
        ("B2", "Sam", "09:05"),
        ("B7", "Noor A.", "09:40"),
        ("B9", "Sam", "10:11"),
        ("B2", "Sam", "11:30"),
    )

    def given(self):
        write_csv("raffle.csv", self.rows)

    def turns(self):
        request = (
            "some ppl entered the raffle twice!! raffle.csv - keep just the first row for each "
            "Badge and save to draw.csv"
        )
        return [table_turn(request, "draw.csv", [self.rows[i] for i in (0, 1, 2, 4)])]


class MilesByDriver(Task):
    tags = "en medium tables serial revision"

    def given(self):
        write_csv("mileage.csv", TRIPS)

    def turns(self):
        miles = [("Driver", "Miles"), ("Ines", 236), ("Raj", 193), ("Tom", 9)]
        claims = [("Driver", "Miles", "Claim"), *((*row, row[1] * 0.45) for row in miles[1:])]
        return [
            table_turn(
                (
                    "Add up the miles in mileage.csv for each driver. Result in claims.xlsx with "
                    "two columns, Driver and Miles."
                ),
                "claims.xlsx",
                miles,
            ),
            table_turn(
                "We pay 0.45 a mile, so add a Claim column with what each gets.",
                "claims.xlsx",
                claims,
            ),
        ]


class SerialsWithRooms(Task):
    tags = "en medium tables serial"

    def given(self):
        write_csv(
            "laptops.csv",
            [("Asset", "User"), ("L1", "kb"), ("L2", "zz"), ("L3", "mo"), ("L4", "kb")],
        )
        write_xlsx(
            "seating.xlsx",
            Seats=[
                ("Login", "Room", "Floor"),
                ("mo", "Oak", 2),
                ("kb", "Elm", 1),
                ("ty", "Ash", 3),
            ],
        )

    def turns(self):
        request = (
            "For the IT audit I need to know where each laptop is. laptops.csv has a User column "
            "which matches Login in seating.xlsx. Give me audit.csv with Asset, User and Room. If "
            "somebody isn't in the seating plan keep the laptop and leave Room empty."
        )
        rows = [
            ("Asset", "User", "Room"),
            ("L1", "kb", "Elm"),
            ("L2", "zz", ""),
            ("L3", "mo", "Oak"),
            ("L4", "kb", "Elm"),
        ]
        return [table_turn(request, "audit.csv", rows)]


class GermanSupplierExport(Task):
    tags = "en medium tables serial condition"
    rows = (
        ("Article", "Stock", "Minimum"),
        ("Dübel, 8 mm", 40, 100),
        ("Hinge", 12, 12),
        ("Bracket", 9, 30),
        ("Rail", 200, 50),
    )

    def given(self):
        write_csv("lager.csv", self.rows, delimiter=";")

    def turns(self):
        request = (
            "lager.csv comes from our German warehouse so it has semicolons. I need the articles "
            "whose Stock is below their Minimum, all columns plus a new one, Order, which is "
            "Minimum minus Stock. Save as reorder.xlsx."
        )
        short = [(*row, row[2] - row[1]) for row in self.rows[1:] if row[1] < row[2]]
        return [table_turn(request, "reorder.xlsx", [(*self.rows[0], "Order"), *short])]


class ListForEachWarden(Task):
    tags = "en medium tables loop"
    request = (
        "Each zone's warden should only get their own permits. Split permits.csv by Zone into "
        "the folder wardens, one CSV per zone named after it (North.csv etc), all columns."
    )

    def given(self):
        write_csv("permits.csv", PERMITS)

    def expected(self):
        return {
            f"{zone}.csv": [PERMITS[0], *(row for row in PERMITS if row[2] == zone)]
            for zone in ("East", "North", "South")
        }

    def check(self):
        same(names("wardens"), list(self.expected()))
        for name, rows in self.expected().items():
            has_table(f"wardens/{name}", rows, ordered=False)

    def solve(self):
        for name, rows in self.expected().items():
            write_csv(f"wardens/{name}", rows)


class TillTakings(Task):
    tags = "en hard tables loop serial condition"

    def given(self):
        header = ("Item", "Qty", "Price", "Void")
        write_csv(
            "tills/harbour.csv",
            [header, ("Tea", 4, 2.5, "N"), ("Cake", 2, 4, "Y"), ("Soup", 3, 6, "N")],
        )
        write_csv("tills/market.csv", [header, ("Tea", 40, 2.5, "N"), ("Soup", 1, 6.5, "N")])
        write_csv("tills/station.csv", [header, ("Cake", 50, 4, "Y"), ("Cake", 2, 4.5, "N")])
        write_text("tills/readme.txt", "Exported nightly.")

    def turns(self):
        request = (
            "The tills folder has one CSV per cafe. Takings are Qty times Price, but lines with "
            "Void = Y don't count. I'd like league.csv with columns Cafe (the file name without "
            ".csv) and Takings, best cafe at the top."
        )
        rows = [("Cafe", "Takings"), ("market", 106.5), ("harbour", 28), ("station", 9)]
        return [table_turn(request, "league.csv", rows, ordered=True)]


class VanMonths(Task):
    tags = "en hard tables serial"

    def given(self):
        write_xlsx(
            "mileage.xlsx",
            Log=[TRIPS[0], *((datetime.date.fromisoformat(row[0]), *row[1:]) for row in TRIPS[1:])],
        )

    def turns(self):
        request = (
            "The leasing company wants usage by month. From mileage.xlsx make usage.csv with a row "
            "for each month and van that was driven in it: Month (like 2026-01), Van, Trips (how "
            "many rows) and Longest (the highest Miles). Order by month, then van."
        )
        rows = [
            ("Month", "Van", "Trips", "Longest"),
            ("2026-01", "V1", 1, 42),
            ("2026-01", "V2", 1, 118),
            ("2026-02", "V1", 1, 9),
            ("2026-02", "V2", 2, 75),
            ("2026-03", "V1", 1, 130),
        ]
        return [table_turn(request, "usage.csv", rows, ordered=True)]


class OverspentGrants(Task):
    tags = "en hard tables serial condition"

    def given(self):
        write_xlsx(
            "grants.xlsx",
            Awards=[
                ("Grant", "Budget"),
                ("Soil", 1000),
                ("Bees", 500),
                ("Rivers", 800),
                ("Moss", 90),
            ],
            Spend=[
                ("Grant", "Cost"),
                ("Soil", 600),
                ("Bees", 500),
                ("Soil", 450),
                ("Rivers", 700),
                ("Rivers", 420),
            ],
        )

    def turns(self):
        request = (
            "Which grants are overspent? grants.xlsx has each Budget on the Awards sheet and the "
            "individual costs on Spend. List only those whose costs add up to more than the budget "
            "in overspent.csv: Grant, Budget, Spent, Over (spent minus budget), worst first."
        )
        rows = [
            ("Grant", "Budget", "Spent", "Over"),
            ("Rivers", 800, 1120, 320),
            ("Soil", 1000, 1050, 50),
        ]
        return [table_turn(request, "overspent.csv", rows, ordered=True)]
