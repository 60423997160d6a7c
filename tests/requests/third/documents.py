import pypdf
from kit import Task, read_text, same, write_csv, write_docx, write_pdf, write_text
from tasks.common import content, inputs_kept, only, same_items, same_table
from tasks.documents import PdfTask, pages


class SwapInSignedPage(PdfTask):
    tags = "en documents serial easy"
    request = (
        "I printed page 3 of deed.pdf, signed it and scanned it as signed.pdf. Now I need "
        "deed_complete.pdf, with the scan in place of the old page 3."
    )

    def given(self):
        write_pdf("deed.pdf", pages("Deed", 5))
        write_pdf("signed.pdf", ["Signed"])

    def expected(self):
        deed = pages("Deed", 5)
        return {"deed_complete.pdf": [*deed[:2], "Signed", *deed[3:]]}


class LockThePayslip(Task):
    tags = "zh documents serial easy"
    request = "工资条.pdf加个打开密码，就用 demo2468，加密的那份叫工资条_加密.pdf"

    def given(self):
        write_pdf("工资条.pdf", pages("Payslip", 2))

    def check(self):
        inputs_kept(self)
        locked = pypdf.PdfReader("工资条_加密.pdf")
        assert locked.is_encrypted and not locked.decrypt(""), "it opens without a password"
        assert locked.decrypt("demo2468"), "the password does not open it"
        same([page.extract_text().strip() for page in locked.pages], pages("Payslip", 2))

    def solve(self):
        writer = pypdf.PdfWriter(clone_from="工资条.pdf")
        writer.encrypt("demo2468")
        writer.write("工资条_加密.pdf")


class ListeningScriptAsText(Task):
    tags = "zh documents serial easy"
    request = "我要一个 听力.txt，内容是 听力原文.pdf 第二页上的文字，别的页不要"
    texts = ("Part one\nAt the station", "Part two\nWhere is the museum?\nTurn left.", "Answers")

    def given(self):
        write_pdf("听力原文.pdf", self.texts)

    def check(self):
        inputs_kept(self)
        same(read_text("听力.txt").split(), self.texts[1].split())

    def solve(self):
        write_text("听力.txt", self.texts[1])


class SheetsForTheChoir(Task):
    tags = "en documents loop medium"
    request = (
        "Working out the choir's photocopying. For each PDF in scores I'd like a line in "
        "copying.csv: file (name only, with the .pdf), pages, and sheets, meaning how many sheets "
        "of paper one copy takes double-sided."
    )
    rows = (("Evening Round.pdf", 1, 1), ("gloria.pdf", 12, 6), ("shanty.pdf", 5, 3))

    def given(self):
        for name, count, _ in self.rows:
            write_pdf(f"scores/{name}", pages(name, count))
        write_text("scores/seating.txt", "Altos on the left.\n")

    def check(self):
        inputs_kept(self)
        same_table("copying.csv", [("file", "pages", "sheets"), *self.rows])

    def solve(self):
        write_csv("copying.csv", [("file", "pages", "sheets"), *self.rows])


class NewOpeningHours(Task):
    tags = "en documents loop medium"
    request = (
        'We close later now. In all the Word docs in leaflets, "until 5 pm" needs to read "until '
        '7 pm". Updated docs into a folder called reprint with their usual names, and that '
        "includes any that didn't need changing."
    )
    leaflets = (
        ("pool.docx", ("The pool", "Lanes are open until 5 pm, the sauna until 5 pm too.")),
        ("gym & studio.docx", ("Open until 5 pm daily.", "Yoga starts at 5 pm.")),
        ("parking.docx", ("Parking is free.",)),
    )

    def given(self):
        for name, paragraphs in self.leaflets:
            write_docx(f"leaflets/{name}", paragraphs)

    def expected(self):
        return {
            f"reprint/{name}": [text.replace("until 5 pm", "until 7 pm") for text in paragraphs]
            for name, paragraphs in self.leaflets
        }

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, paragraphs in self.expected().items():
            same_items(content(path), paragraphs, ordered=True)

    def solve(self):
        for path, paragraphs in self.expected().items():
            write_docx(path, paragraphs)


class BinderPerFlat(PdfTask):
    tags = "en documents nested hard"
    request = (
        "flats/ has a folder for each flat we manage. I want one PDF per flat, binders/<folder "
        "name>.pdf, made of that folder's PDFs in alphabetical order, except that if there's a "
        "tenancy.pdf it goes first. A flat without any PDFs gets no binder."
    )
    flats = (
        ("1A", ("tenancy", "boiler", "inventory", "windows")),
        ("2B rear", ("alarm", "gas")),
        ("3C", ("tenancy",)),
    )

    def given(self):
        for flat, papers in self.flats:
            for paper in reversed(papers):
                write_pdf(f"flats/{flat}/{paper}.pdf", pages(f"{flat} {paper}", 2))
        for flat in ("1A", "4D"):
            write_text(f"flats/{flat}/keys.txt", "Two sets.\n")

    def expected(self):
        return {
            f"binders/{flat}.pdf": [page for p in papers for page in pages(f"{flat} {p}", 2)]
            for flat, papers in self.flats
        }
