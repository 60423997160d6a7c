import openpyxl
from kit import write_csv, write_xlsx
from tasks.common import totals
from tasks.tables import TableTask


class StripPrivateColumns(TableTask):
    tags = "en tables serial easy"
    request = (
        "Before I pin volunteers.csv on the noticeboard the birthday and email columns have to "
        "go. Rest stays as is. noticeboard.csv is fine for a name."
    )
    column_order = True
    rows = (
        ("name", "birthday", "shift", "email", "email_ok"),
        ("Robin", "1990-04-02", "Sat, early", "robin@example.com", "yes"),
        ("Zoë", "", "Sun", "zoe@example.com", "no"),
        ("Kit", "1985-11-30", "", "kit@example.com", "yes"),
    )

    def given(self):
        write_csv("volunteers.csv", self.rows)

    def expected(self):
        return {"noticeboard.csv": [row[::2] for row in self.rows]}


class TabsToExcel(TableTask):
    tags = "en tables serial easy"
    request = "rainfall.tsv --> rainfall.xlsx, with the mm as real numbers so i can chart them"
    column_order = True
    rows = (("station", "mm"), ("Mill Lane, upper", 12.5), ("Quarry", 0), ("Old Pier", 104))

    def given(self):
        write_csv("rainfall.tsv", self.rows, delimiter="\t")

    def expected(self):
        return {"rainfall.xlsx": self.rows}


class NameTheUnassigned(TableTask):
    tags = "en tables serial easy"
    request = (
        "Wherever owner is blank in chores.csv, write Nobody. Save to chores_filled.csv, thanks!"
    )
    rows = (
        ("chore", "owner", "note"),
        ("bins", "Sam", ""),
        ("windows", "", "upstairs too"),
        ("hedge", "", ""),
        ("oven", "Kit", "monthly"),
    )

    def given(self):
        write_csv("chores.csv", self.rows)

    def expected(self):
        return {"chores_filled.csv": [(c, owner or "Nobody", n) for c, owner, n in self.rows]}


class TranslateHeadings(TableTask):
    tags = "zh tables serial easy"
    request = "parts.csv的表头name改成名称，qty改成数量，bin改成库位，内容不动，存为配件.csv"
    column_order = True
    rows = (("name plate", 12, "A-01"), ("bin liner", 300, "B-07"), ("螺丝, M4", 0, "A-02"))

    def given(self):
        write_csv("parts.csv", [("name", "qty", "bin"), *self.rows])

    def expected(self):
        return {"配件.csv": [("名称", "数量", "库位"), *self.rows]}


class CountOutingVotes(TableTask):
    tags = "zh tables serial easy"
    request = "团建投票.xlsx 里“想去哪”每个选项各有几票？给我一个 票数.csv，两列：想去哪、票数"
    votes = ("爬山", "温泉", "爬山", "密室", "温泉民宿", "爬山", "温泉")

    def given(self):
        rows = [(f"同事{number}", vote) for number, vote in enumerate(self.votes, 1)]
        write_xlsx("团建投票.xlsx", 投票=[("昵称", "想去哪"), *rows])

    def expected(self):
        return {"票数.csv": [("想去哪", "票数"), *totals((vote, 1) for vote in self.votes)]}


class SheetsToCsvFiles(TableTask):
    tags = "zh tables loop medium"
    request = "食堂菜单.xlsx 有好几个工作表，每个单独导成一个 csv，放 导出 文件夹，工作表叫啥文件就叫啥"
    column_order = True
    sheets = (
        ("早餐", (("菜名", "价格"), ("豆浆", 2), ("包子", 1.5))),
        ("午餐", (("菜名", "价格", "辣度"), ("麻婆豆腐", 8, "中辣"), ("青菜", 4, ""))),
        ("周末 加餐", (("菜名", "价格"), ("饺子", 12))),
    )

    def given(self):
        write_xlsx("食堂菜单.xlsx", **dict(self.sheets))

    def expected(self):
        return {f"导出/{name}.csv": rows for name, rows in self.sheets}


class WarmestPerFridge(TableTask):
    tags = "en tables loop medium"
    request = (
        "Health inspector's coming. Every fridge has its own CSV in fridges/ with a celsius "
        "column. I need warmest.csv, one line per fridge: fridge (file name without .csv) and "
        "max_celsius."
    )
    fridges = (("dairy", (3.5, 11, 9.5)), ("walk-in 2", (-18, -9.5, -21)), ("bar", (4,)))

    def given(self):
        for name, readings in self.fridges:
            write_csv(f"fridges/{name}.csv", [("hour", "celsius"), *enumerate(readings, 12)])

    def expected(self):
        return {"warmest.csv": [("fridge", "max_celsius"), *((n, max(r)) for n, r in self.fridges)]}


class WhoHasNotReplied(TableTask):
    tags = "en tables serial medium"
    request = (
        "Who do I still have to chase? That's everyone in invited.csv whose email isn't in the "
        "email column of replies.csv (ignore upper/lower case). Their rows, unchanged, in chase.csv"
    )
    rows = (
        ("guest", "email"),
        ("Robin", "Robin@example.com"),
        ("Jo", "Jo@example.com"),
        ("Sam", "sam@example.com"),
        ("Lee", "lee@example.com"),
    )

    def given(self):
        write_csv("invited.csv", self.rows)
        replied = ("robin@example.com", "SAM@EXAMPLE.COM", "ashlee@example.com", "sam@example.com")
        write_csv("replies.csv", [("coming", "email"), *(("yes", email) for email in replied)])

    def expected(self):
        return {"chase.csv": self.rows[::2]}


class MaskWinners(TableTask):
    tags = "zh tables serial hard"
    request = (
        "中奖名单.xlsx 要公示，得先脱敏。姓名只留第一个字，后面有几个字就换几个*；会员卡号留前3位"
        "和后4位，中间固定写****。没填卡号的就还空着，奖品那列不动。存成 公示.xlsx。"
    )
    header = ("姓名", "会员卡号", "奖品")

    def given(self):
        rows = [
            ("张三", 88800001234, "电饭煲"),
            ("李小四", "00700000056", "雨伞"),
            ("欧阳某某", None, "雨伞"),
        ]
        write_xlsx("中奖名单.xlsx", 名单=[self.header, *rows])

    def expected(self):
        rows = [("张*", "888****1234", "电饭煲"), ("李**", "007****0056", "雨伞"), ("欧***", "", "雨伞")]
        return {"公示.xlsx": [self.header, *rows]}


class UnmergeDorms(TableTask):
    tags = "zh tables serial hard"
    request = (
        "宿舍.xlsx的“楼栋”列是合并单元格，没法筛选，烦死了。给我一份每行都填上自己楼栋的宿舍明细.csv，"
        "行的顺序不变。备注本来空着的别给我乱填。"
    )
    ordered = True
    rows = (
        ("楼栋", "房号", "备注"),
        ("梅园", "0101", "漏水"),
        ("梅园", "0102", ""),
        ("梅园", "0203", ""),
        ("竹园", "0101", "空置"),
        ("松园", "1101", ""),
        ("松园", "1102", "换锁"),
    )

    def given(self):
        write_xlsx("宿舍.xlsx", 宿舍=self.rows)
        book = openpyxl.load_workbook("宿舍.xlsx")
        for cells in ("A2:A4", "A6:A7"):
            book.active.merge_cells(cells)
        book.save("宿舍.xlsx")

    def expected(self):
        return {"宿舍明细.csv": self.rows}


class ShirtSizeGrid(TableTask):
    tags = "en tables serial hard"
    request = (
        "The printer wants our order as a grid. shirts.csv has team, size and qty. Make grid.csv "
        "with a row per team and the columns team, S, M, L in that order, holding the summed qty. "
        "0 where there's none, not a blank."
    )
    column_order = True

    def given(self):
        rows = [("Otters", "M", 4), ("Wrens", "L", 2), ("Otters", "S", 1), ("Otters", "M", 7)]
        write_csv("shirts.csv", [("team", "size", "qty"), *rows, ("Hares", "S", 10)])

    def expected(self):
        rows = [("Otters", 1, 11, 0), ("Wrens", 0, 0, 2), ("Hares", 10, 0, 0)]
        return {"grid.csv": [("team", "S", "M", "L"), *rows]}


class AccountantsBrackets(TableTask):
    tags = "en tables serial hard"
    request = (
        "In balances.csv the accountant writes Balance like $1,250.00, and negatives in brackets "
        "like ($80.50). Excel won't add that up. Same table as balances.xlsx but with Balance as "
        "plain numbers, lowest first. Account is a code and should stay text."
    )
    ordered = True
    rows = (
        ("0400", "$1,250.00", 1250),
        ("0410", "($80.50)", -80.5),
        ("1200", "$99.99", 99.99),
        ("0055", "($2,003,100.25)", -2003100.25),
        ("3000", "$0.00", 0),
    )

    def given(self):
        write_csv("balances.csv", [("Account", "Balance"), *(row[:2] for row in self.rows)])

    def expected(self):
        rows = sorted((row[::2] for row in self.rows), key=lambda row: row[1])
        return {"balances.xlsx": [("Account", "Balance"), *rows]}


class LatestInspection(TableTask):
    tags = "en tables serial hard"
    request = (
        "inspections.csv is in no particular order and has several entries for most vans. Keep "
        "only each van's most recent one, in current.csv. The date column is UK style, day first, "
        "and should be left looking that way."
    )
    header = ("van", "date", "result")
    rows = (
        ("V1", "02/11/2024", "pass"),
        ("V2", "28/12/2023", "pass"),
        ("V1", "11/02/2024", "fail"),
        ("V3", "15/06/2024", "fail"),
        ("V2", "05/01/2024", "fail"),
        ("V1", "30/10/2024", "fail"),
    )

    def given(self):
        write_csv("inspections.csv", [self.header, *self.rows], "utf-8-sig")

    def expected(self):
        return {"current.csv": [self.header, self.rows[0], self.rows[3], self.rows[4]]}


class AllergiesOnePerRow(TableTask):
    tags = "en tables serial hard"
    request = (
        "Parents typed several things into the allergies cell of campers.csv, separated by "
        "semicolons. The cook wants kitchen.csv with one row for each child and allergy (columns "
        "child, allergy), lowercased, stray spaces trimmed. No rows with an empty allergy."
    )

    def given(self):
        rows = [("Robin", "Nuts; egg"), ("Sam", ""), ("Kit", " Sesame Seeds ;MILK;"), ("Jo", "egg")]
        write_csv("campers.csv", [("child", "allergies", "tent"), *((*r, "T1") for r in rows)])

    def expected(self):
        rows = [("Robin", "nuts"), ("Robin", "egg"), ("Kit", "sesame seeds"), ("Kit", "milk")]
        return {"kitchen.csv": [("child", "allergy"), *rows, ("Jo", "egg")]}
