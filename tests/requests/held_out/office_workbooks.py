"""Model-written requests about workbooks that are edited in place, and comparing tables."""

import sys
from pathlib import Path

import openpyxl
from kit import Task, Turn, same, write_csv, write_xlsx
from openpyxl.styles import Font

sys.path.insert(0, str(Path(__file__).parent))
from checks import has_table, table_turn


def edit_turn(request, path, expected, changed):
    """The workbook ends up with the sheets `expected`; solving rewrites the sheet `changed`."""

    def check():
        book = openpyxl.load_workbook(path)
        same(sorted(book.sheetnames), sorted(expected))
        assert book[next(iter(expected))]["A1"].font.bold, "the header lost its style"
        for name, rows in expected.items():
            has_table(path, rows, sheet=name)

    def solve():
        book = openpyxl.load_workbook(path)
        sheet = book[changed] if changed in book else book.create_sheet(changed)
        for number, row in enumerate(expected[changed], 1):
            for column, cell in enumerate(row, 1):
                sheet.cell(number, column, cell)
        book.save(path)

    return Turn(request, check, solve)


def write_styled(path, **sheets):
    """A workbook with bold headers, which an edit in place must keep."""
    write_xlsx(path, **sheets)
    book = openpyxl.load_workbook(path)
    for sheet in book:
        for cell in sheet[1]:
            cell.font = Font(bold=True)
    book.save(path)


class PettyCashEntries(Task):
    tags = "en medium office revision"
    book = (("Ref", "Item", "Amount"), ("C1", "Milk", 2.4), ("C2", "Stamps", 11))
    rules = (("Rule", "Limit"), ("Single purchase", 50))
    added = (("C3", "Keys", 9.5), ("C4", "Taxi", 64), ("C5", "Biscuits", 3))

    def given(self):
        write_styled("petty_cash.xlsx", Book=self.book, Rules=self.rules)
        write_csv("this_week.csv", [row[::-1] for row in (self.book[0], *self.added)])

    def turns(self):
        def adding(request, rows):
            return edit_turn(
                request, "petty_cash.xlsx", {"Book": self.book + rows, "Rules": self.rules}, "Book"
            )

        return [
            adding(
                (
                    "Add the rows of this_week.csv to the bottom of the Book sheet in "
                    "petty_cash.xlsx. Same file, and don't disturb anything else in it."
                ),
                self.added,
            ),
            adding("Amounts over 50 aren't petty cash, so don't add those.", self.added[::2]),
        ]


class UpdateExtensions(Task):
    tags = "zh medium office"
    people = (
        ("工号", "姓名", "分机"),
        ("E1", "林岚", 801),
        ("E2", "何川", 802),
        ("E3", "苏禾", 803),
    )
    rooms = (("会议室", "分机"), ("大会议室", 900))

    def given(self):
        write_styled("通讯录.xlsx", 员工=self.people, 会议室=self.rooms)
        write_csv("变更.csv", [("工号", "分机"), ("E3", 866), ("E1", 855)])

    def turns(self):
        request = (
            "有几个人换分机了，见 变更.csv。按工号直接更新 通讯录.xlsx 的“员工”表，"
            "其他内容和格式别动。"
        )
        people = (self.people[0], ("E1", "林岚", 855), self.people[2], ("E3", "苏禾", 866))
        return [edit_turn(request, "通讯录.xlsx", {"员工": people, "会议室": self.rooms}, "员工")]


class NewMonthTab(Task):
    tags = "en easy office"
    august = (("Site", "Visitors"), ("Mill", 410), ("Barn", 95))
    september = (("Site", "Visitors"), ("Mill", 280), ("Barn", 130))

    def given(self):
        write_styled("footfall.xlsx", August=self.august)
        write_csv("sept.csv", self.september)

    def turns(self):
        request = "put sept.csv into footfall.xlsx as a new tab called September"
        return [
            edit_turn(
                request,
                "footfall.xlsx",
                {"August": self.august, "September": self.september},
                "September",
            )
        ]


class ChangeOneRate(Task):
    tags = "zh easy office"
    request = "把 报价.xlsx 里“参数”表的 B2 改成 7.25，就在原文件上改"

    def given(self):
        write_styled(
            "报价.xlsx",
            明细=[("品名", "美元", "人民币"), ("支架", 20, "=B2*参数!B2")],
            参数=[("项目", "值"), ("汇率", 7.1)],
        )

    def check(self):
        book = openpyxl.load_workbook("报价.xlsx")
        same(list(book["参数"].values), [("项目", "值"), ("汇率", 7.25)])
        same(list(book["明细"].values), [("品名", "美元", "人民币"), ("支架", 20, "=B2*参数!B2")])
        assert book["明细"]["A1"].font.bold, "the header lost its style"

    def solve(self):
        book = openpyxl.load_workbook("报价.xlsx")
        book["参数"]["B2"] = 7.25
        book.save("报价.xlsx")


class HighlightFridges(Task):
    tags = "en medium office condition"
    request = (
        "In fridges.xlsx colour the rows yellow where Temp is above 5, so the chef sees them "
        "straight away. Do it in the file itself, with ordinary cell fills."
    )
    rows = (("Fridge", "Temp"), ("Dairy", 3), ("Meat", 7.5), ("Salad", 5), ("Drinks", 11))

    def given(self):
        write_styled("fridges.xlsx", Checks=self.rows)

    def check(self):
        has_table("fridges.xlsx", self.rows)
        sheet = openpyxl.load_workbook("fridges.xlsx").active
        for name, temperature in sheet["A2:B5"]:
            for cell in (name, temperature):
                red, green, blue = bytes.fromhex(cell.fill.fgColor.rgb[-6:])
                is_yellow = bool(cell.fill.fill_type) and min(red, green) > max(190, blue + 20)
                same((cell.coordinate, is_yellow), (cell.coordinate, temperature.value > 5))

    def solve(self):
        book = openpyxl.load_workbook("fridges.xlsx")
        for cell in (*book.active[3], *book.active[5]):
            cell.fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
        book.save("fridges.xlsx")


class SummaryTab(Task):
    tags = "en hard office serial condition"
    gifts = (
        ("Donor", "Fund", "Amount", "Status"),
        ("Ada", "Roof", 100, "received"),
        ("Bram", "Organ", 400, "pledged"),
        ("Cleo", "Roof", 55, "received"),
        ("Dev", "Organ", 210, "received"),
        ("Eve", "Garden", 20, "received"),
    )

    def given(self):
        write_styled("appeal.xlsx", Gifts=self.gifts)

    def turns(self):
        request = (
            "The treasurer likes everything in one workbook. In appeal.xlsx add a sheet Summary "
            "with a row per Fund and the columns Fund, Gifts (how many) and Total, counting only "
            "gifts with Status received. Largest Total first, no grand total. Leave the existing "
            "sheet as it is."
        )
        summary = (
            ("Fund", "Gifts", "Total"),
            ("Organ", 1, 210),
            ("Roof", 2, 155),
            ("Garden", 1, 20),
        )
        return [
            edit_turn(request, "appeal.xlsx", {"Gifts": self.gifts, "Summary": summary}, "Summary")
        ]


class AppendOnlyNewParcels(Task):
    tags = "zh hard office serial condition"
    ledger = (("运单号", "收件人", "运费"), ("Y100", "林岚", 12), ("Y101", "何川", 18))

    def given(self):
        write_styled("快递台账.xlsx", 台账=self.ledger)
        write_csv("导出/0601.csv", [self.ledger[0], ("Y101", "何川", 20), ("Y102", "苏禾", 9)])
        write_csv("导出/0602.csv", [self.ledger[0], ("Y102", "苏禾", 9), ("Y103", "唐果", 23)])

    def turns(self):
        request = (
            "“导出”文件夹里是每天导的快递csv，互相之间有重复。把 快递台账.xlsx 里还没有的运单号"
            "按运单号顺序追加到台账末尾，每个单号只加一次；台账里已有的行一律不改。直接存回原文件。"
        )
        rows = (*self.ledger, ("Y102", "苏禾", 9), ("Y103", "唐果", 23))
        return [edit_turn(request, "快递台账.xlsx", {"台账": rows}, "台账")]


class StockTakeDifferences(Task):
    tags = "en hard office serial condition revision"

    def given(self):
        write_xlsx(
            "system.xlsx", Stock=[("SKU", "Expected"), ("A1", 10), ("B2", 5), ("C3", 8), ("D4", 2)]
        )
        write_csv("counted.csv", [("SKU", "Counted"), ("C3", 11), ("A1", 10), ("B2", 4)])

    def turns(self):
        rows = [("SKU", "Expected", "Counted"), ("B2", 5, 4), ("C3", 8, 11)]
        return [
            table_turn(
                (
                    "Stock take's done. Compare system.xlsx with counted.csv by SKU and give me "
                    "differences.csv (SKU, Expected, Counted) for those that are in both files but "
                    "don't agree."
                ),
                "differences.csv",
                rows,
            ),
            table_turn(
                "If a SKU is in the system and nobody counted it, list it too, with Counted as 0.",
                "differences.csv",
                [*rows, ("D4", 2, 0)],
            ),
        ]


class MissedHealthCheck(Task):
    tags = "zh easy office"
    staff = (("工号", "姓名"), ("E1", "林岚"), ("E2", "何川"), ("E3", "苏禾"), ("E4", "何川"))

    def given(self):
        write_xlsx("花名册.xlsx", 名单=self.staff)
        write_csv("已体检.csv", [("工号", "日期"), ("E2", "2026-06-01"), ("E1", "2026-06-03")])

    def turns(self):
        request = "花名册.xlsx 里谁不在 已体检.csv 里？按工号对，把花名册的这些行存到 未体检.xlsx"
        return [table_turn(request, "未体检.xlsx", [self.staff[0], *self.staff[3:]])]
