"""Model-written requests about reports, letters, PDF pages, mail, photo sizes and archives."""

import random
import shutil
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pypdf
from kit import Task, names, new, read_pdf, read_photo, same, write_csv, write_pdf, write_photo
from PIL import Image, ImageChops, ImageStat

sys.path.insert(0, str(Path(__file__).parent))
from checks import files_turn, labelled, mentions, word_text, write_files


def write_mail(path, sender, subject, attachments):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "office@example.com", subject
    mail["Date"] = "Tue, 12 May 2026 12:00:00 +0000"
    mail.set_content("Please see below.")
    for name, text in attachments.items():
        mail.add_attachment(text.encode(), "application", "octet-stream", filename=name)
    Path(new(path)).write_bytes(bytes(mail))


class SavedMailAttachments(Task):
    tags = "en easy office loop"

    def given(self):
        write_mail(
            "mail/1.eml", "ada@example.com", "Rota", {"rota.csv": "Mon,Ada", "notes.txt": "Swap"}
        )
        write_mail("mail/2.eml", "bram@example.org", "Lunch", {})
        write_mail("mail/3.eml", "cleo@example.net", "Menu", {"menu.txt": "Soup"})

    def turns(self):
        request = (
            "I dragged a bunch of emails into the mail folder (.eml). Get all the attachments out "
            "and straight into one folder, attachments, under their own names."
        )
        files = {
            "attachments/rota.csv": "Mon,Ada",
            "attachments/notes.txt": "Swap",
            "attachments/menu.txt": "Soup",
        }
        return [files_turn(request, {}, files)]


class QuotesBySender(Task):
    tags = "zh hard office loop nested condition"

    def given(self):
        write_mail(
            "邮件/a.eml",
            "青禾 <qinghe@example.com>",
            "五月报价",
            {"价格.csv": "纸,21", "简介.txt": "青禾"},
        )
        write_mail(
            "邮件/b.eml", "远帆 <yuanfan@example.org>", "回复：报价单", {"价格.csv": "纸,19"}
        )
        write_mail("邮件/c.eml", "大成 <dacheng@example.net>", "对账", {"账单.csv": "四月,300"})

    def turns(self):
        request = (
            "“邮件”文件夹里是存下来的eml。主题里带“报价”的，把其中的csv附件存到 "
            "比价/发件人邮箱地址/ 下面"
            "（比如 比价/qinghe@example.com/价格.csv），别的附件和别的邮件都不要。"
        )
        files = {
            "比价/qinghe@example.com/价格.csv": "纸,21",
            "比价/yuanfan@example.org/价格.csv": "纸,19",
        }
        return [files_turn(request, {}, files)]


class ClaimPhotoLimit(Task):
    tags = "en medium office loop"
    request = (
        "The insurer's upload form refuses any photo over 200 KB. Make versions of the ones in "
        "damage that will go through, in a folder claim, same names. Don't crop anything off."
    )
    shots = (("ceiling.jpg", (1400, 1000)), ("floor.jpg", (900, 1200)))

    def given(self):
        for name, size in self.shots:
            path = f"damage/{name}"
            write_photo(path, *size)
            grain = Image.frombytes("RGB", size, random.Random(1).randbytes(size[0] * size[1] * 3))
            Image.blend(read_photo(path), grain, 0.15).save(path, quality=98)

    def check(self):
        same(names("claim"), [name for name, _ in self.shots])
        for name, (width, height) in self.shots:
            assert Path(f"claim/{name}").stat().st_size <= 200 * 1024, f"{name} is too large"
            assert Path(f"damage/{name}").stat().st_size > 200 * 1024, "an original was changed"
            photo, original = read_photo(f"claim/{name}"), read_photo(f"damage/{name}")
            assert photo.width >= 400, f"{name} is needlessly small"
            assert abs(photo.width / photo.height - width / height) < 0.01, f"{name} is distorted"
            difference = ImageChops.difference(photo.resize((32, 32)), original.resize((32, 32)))
            assert max(ImageStat.Stat(difference).mean) < 5, f"{name} shows another picture"

    def solve(self):
        for name, _ in self.shots:
            read_photo(f"damage/{name}").reduce(2).save(new(f"claim/{name}"), quality=60)


class ZipForEachProperty(Task):
    tags = "en medium office loop"
    request = (
        "Each subfolder of properties needs to go to a different landlord. Zip each one up "
        "separately as send/<subfolder name>.zip."
    )
    files = labelled(
        "properties/Mill Lane/gas.txt", "properties/Mill Lane/rent.csv", "properties/Quay/gas.txt"
    )
    homes = ("Mill Lane", "Quay")

    def given(self):
        write_files(self.files)

    def check(self):
        same(names("send"), [f"{home}.zip" for home in self.homes])
        for home in self.homes:
            with zipfile.ZipFile(f"send/{home}.zip") as archive:
                found = [
                    (Path(it.filename).name, archive.read(it).decode())
                    for it in archive.infolist()
                    if not it.is_dir()
                ]
            same(sorted(found), [(Path(path).name, path) for path in self.files if home in path])

    def solve(self):
        for home in self.homes:
            shutil.make_archive(f"send/{home}", "zip", f"properties/{home}")


class DuplexScan(Task):
    tags = "en hard office serial"
    request = (
        "Our scanner only does one side. fronts.pdf has pages 1, 3, 5 of the lease, then I flipped "
        "the whole stack so backs.pdf came out backwards (6, 4, 2). Put them together in the right "
        "order as lease.pdf."
    )
    pages = tuple(f"Clause {number}" for number in range(1, 7))

    def given(self):
        write_pdf("fronts.pdf", self.pages[::2])
        write_pdf("backs.pdf", self.pages[::-2])

    def check(self):
        same(read_pdf("lease.pdf"), list(self.pages))

    def solve(self):
        write_pdf("lease.pdf", self.pages)


class LockedPayslip(Task):
    tags = "zh easy office"
    request = "给 工资单.pdf 加个打开密码 hz2026，另存为 工资单_加密.pdf"

    def given(self):
        write_pdf("工资单.pdf", ["Payslip", "Deductions"])

    def check(self):
        reader = pypdf.PdfReader("工资单_加密.pdf")
        assert reader.is_encrypted and not reader.decrypt(""), "it opens without a password"
        assert reader.decrypt("hz2026"), "the password doesn't open it"
        same([page.extract_text().strip() for page in reader.pages], read_pdf("工资单.pdf"))

    def solve(self):
        writer = pypdf.PdfWriter(clone_from="工资单.pdf")
        writer.encrypt("hz2026")
        writer.write("工资单_加密.pdf")


class IncidentReport(Task):
    tags = "en medium office serial"
    request = (
        'Make a Word document, safety.docx, with the heading "Open incidents" and under it a table '
        "of the rows in incidents.csv whose Status is open. Only the Ref and Place columns."
    )
    table = (("Ref", "Place"), ("I-1", "Loading bay"), ("I-3", "Kitchen"))

    def given(self):
        write_csv(
            "incidents.csv",
            [
                ("Ref", "Place", "Status"),
                ("I-1", "Loading bay", "open"),
                ("I-2", "Stairs", "closed"),
                ("I-3", "Kitchen", "open"),
            ],
        )

    def check(self):
        mentions(word_text("safety.docx"), ["Open incidents"], ["I-2", "Stairs", "#", "|"])
        (table,) = docx.Document("safety.docx").tables
        same(
            tuple(tuple(cell.text.strip() for cell in row.cells) for row in table.rows), self.table
        )

    def solve(self):
        document = docx.Document()
        document.add_heading("Open incidents")
        table = document.add_table(0, 2)
        for row in self.table:
            for cell, text in zip(table.add_row().cells, row):
                cell.text = text
        document.save("safety.docx")


class MemberStatements(Task):
    tags = "en hard office loop serial condition"
    request = (
        "From charges.csv I need a PDF for each member who still owes us something, saved as "
        "statements/<Member>.pdf. It should have their name, a table of their unpaid charges "
        "(Paid is no) with Item and Amount, and the total they owe. Paid items shouldn't appear."
    )
    rows = (
        ("Member", "Item", "Amount", "Paid"),
        ("Okafor", "Mooring", 140, "no"),
        ("Moreau", "Storage", 66, "yes"),
        ("Okafor", "Crane", 35, "no"),
        ("Tanaka", "Diesel", 52, "no"),
        ("Okafor", "Paint", 19, "yes"),
        ("Tanaka", "Slipway", 27, "no"),
    )
    statements = (
        ("Okafor", "Mooring", "140", "Crane", "35", "175"),
        ("Tanaka", "Diesel", "52", "Slipway", "27", "79"),
    )

    def given(self):
        write_csv("charges.csv", self.rows)

    def check(self):
        same(names("statements"), ["Okafor.pdf", "Tanaka.pdf"])
        words = {word for row in self.rows[1:] for word in row[:2]}
        for parts in self.statements:
            text = "\n".join(read_pdf(f"statements/{parts[0]}.pdf"))
            mentions(text, parts, [*sorted(words - set(parts)), "{"])

    def solve(self):
        for parts in self.statements:
            write_pdf(f"statements/{parts[0]}.pdf", ["\n".join(parts)])
