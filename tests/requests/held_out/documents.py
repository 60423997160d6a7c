"""Model-written requests about PDF and Word documents."""

import sys
from pathlib import Path

from kit import Task, Turn, names, read_pdf, same, write_csv, write_docx, write_pdf

sys.path.insert(0, str(Path(__file__).parent))
from checks import lines, lines_turn, table_turn, word_text


def pages(title, count):
    return [f"{title} page {number}" for number in range(1, count + 1)]


def pdfs_turn(request, expected):
    """Each PDF has these pages, and their folder, if they have one, holds nothing else."""

    def check():
        for path, texts in expected.items():
            same(read_pdf(path), texts)
        for folder in {path.split("/")[0] for path in expected if "/" in path}:
            same([f"{folder}/{name}" for name in names(folder)], sorted(expected))

    def solve():
        for path, texts in expected.items():
            write_pdf(path, texts)

    return Turn(request, check, solve)


class TrusteesPack(Task):
    tags = "en easy documents revision"

    def given(self):
        write_pdf("agenda.pdf", pages("Agenda", 1))
        write_pdf("accounts.pdf", pages("Accounts", 3))
        write_pdf("risks.pdf", pages("Risks", 2))

    def turns(self):
        agenda, accounts, risks = pages("Agenda", 1), pages("Accounts", 3), pages("Risks", 2)
        return [
            pdfs_turn(
                "Combine agenda.pdf and then accounts.pdf into trustees.pdf",
                {"trustees.pdf": agenda + accounts},
            ),
            pdfs_turn(
                "forgot risks.pdf, it goes between the two",
                {"trustees.pdf": agenda + risks + accounts},
            ),
            pdfs_turn(
                "Too long. Only the first page of the accounts, please.",
                {"trustees.pdf": agenda + risks + accounts[:1]},
            ),
        ]


class ManualExcerpt(Task):
    tags = "zh easy documents"

    def given(self):
        write_pdf("说明书.pdf", pages("Manual", 8))

    def turns(self):
        request = "客户只要 说明书.pdf 的第3到5页，单独存成 安装步骤.pdf"
        return [pdfs_turn(request, {"安装步骤.pdf": pages("Manual", 8)[2:5]})]


class PlainTextAdvert(Task):
    tags = "en easy documents"
    paragraphs = (
        "Receptionist wanted",
        "Three days a week, from March.",
        "Apply at the front desk.",
    )

    def given(self):
        write_docx("advert.docx", self.paragraphs)

    def turns(self):
        request = (
            "The job board only takes plain text. Save the words of advert.docx as advert.txt."
        )
        return [lines_turn(request, "advert.txt", list(self.paragraphs))]


class PrintShopCount(Task):
    tags = "zh medium documents loop"
    counts = (("讲义.pdf", 5), ("封面.pdf", 1), ("习题.pdf", 3))

    def given(self):
        for name, count in self.counts:
            write_pdf(f"待打印/{name}", pages("Print", count))

    def turns(self):
        request = (
            "打印店按页收费，统计下“待打印”里每个PDF有几页，写到 页数.xlsx，两列："
            "文件名（带后缀）、页数，不用合计"
        )
        return [table_turn(request, "页数.xlsx", [("文件名", "页数"), *self.counts])]


class RenewalClauses(Task):
    tags = "en medium documents loop condition"

    def given(self):
        write_pdf("contracts/cleaning.pdf", ["Cleaning", "Subject to automatic renewal each May."])
        write_pdf("contracts/copier.pdf", ["Copier", "Renewal is by agreement."])
        write_pdf("contracts/phones.pdf", ["AUTOMATIC RENEWAL\nApplies after a year."])

    def turns(self):
        request = (
            "We got stung by a contract rolling over. Which PDFs in contracts contain the words "
            '"automatic renewal", in capitals or not? Just their file names (like copier.pdf), '
            "one per line, in rolling.txt."
        )
        return [lines_turn(request, "rolling.txt", ["cleaning.pdf", "phones.pdf"], ordered=False)]


class FirstAidCertificates(Task):
    tags = "en medium documents loop condition"
    request = (
        "Fill in certificate.docx for everybody in course.csv whose Result is pass. The "
        "placeholders match the column names. One Word file each, certificates/<Name>.docx."
    )
    rows = (
        ("Name", "Course", "Result"),
        ("Ada Quill", "First Aid", "pass"),
        ("Bram Holt", "First Aid", "fail"),
        ("Cleo Marsh", "Fire Safety", "pass"),
    )

    def given(self):
        write_csv("course.csv", self.rows)
        write_docx("certificate.docx", ["Certificate", "{{Name}} has completed {{Course}}."])

    def check(self):
        same(names("certificates"), ["Ada Quill.docx", "Cleo Marsh.docx"])
        for name, course, _ in self.rows[1::2]:
            same(
                lines(word_text(f"certificates/{name}.docx")),
                ["Certificate", f"{name} has completed {course}."],
            )

    def solve(self):
        for name, course, _ in self.rows[1::2]:
            write_docx(
                f"certificates/{name}.docx", ["Certificate", f"{name} has completed {course}."]
            )


class DeliveryNoteRegister(Task):
    tags = "en hard documents loop serial"
    notes = (
        ("DN-204", "Alder Foods", 12),
        ("DN-198", "Birch & Co", 3),
        ("DN-311", "Cedar Ltd", 40),
    )

    def given(self):
        for index, (number, customer, pallets) in enumerate(self.notes):
            write_pdf(
                f"notes/scan{index}.pdf",
                [
                    (
                        f"DELIVERY NOTE\nNumber: {number}\nCustomer: {customer}\n"
                        f"Pallets: {pallets}\nBay 7"
                    )
                ],
            )

    def turns(self):
        request = (
            'Every PDF in notes has the lines "Number: ...", "Customer: ..." and "Pallets: ...". '
            "I've been typing these up by hand. Make deliveries.xlsx with those three as columns, "
            "a row per note, sorted by Number."
        )
        return [
            table_turn(
                request,
                "deliveries.xlsx",
                [("Number", "Customer", "Pallets"), *sorted(self.notes)],
                ordered=True,
            )
        ]


class ExpenseBooklets(Task):
    tags = "zh hard documents loop nested"

    def given(self):
        write_pdf("封面.pdf", ["Cover"])
        for path in ("林岚/2", "林岚/1", "何川/1"):
            write_pdf(
                f"报销/{path}.pdf", [f"Receipt {path[-1]} of {'Lin' if '林' in path else 'He'}"]
            )

    def turns(self):
        request = (
            "“报销”下面每人一个文件夹，里面是票据PDF。每个人的按文件名顺序合成一份，"
            "最前面都加上 封面.pdf，存成 装订/姓名.pdf（姓名就是文件夹名）。"
        )
        return [
            pdfs_turn(
                request,
                {
                    "装订/林岚.pdf": ["Cover", "Receipt 1 of Lin", "Receipt 2 of Lin"],
                    "装订/何川.pdf": ["Cover", "Receipt 1 of He"],
                },
            )
        ]
