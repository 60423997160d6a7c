import docx
import pypdf
from kit import Task, new, read_pdf, read_text, same, write_csv, write_pdf, write_text
from tasks.common import inputs_kept, only, rearrange, rearranged, same_items, same_table


def sheets(title, count):
    return [f"{title}, sheet {number}" for number in range(1, count + 1)]


class PagesTask(Task):
    """`expected` maps each output path to the text of its pages."""

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, texts in self.expected().items():
            same_items(read_pdf(path), texts, ordered=True)

    def solve(self):
        for path, texts in self.expected().items():
            write_pdf(path, texts)


class DropFaxCover(PagesTask):
    tags = "en documents serial easy"
    request = (
        "Page 1 of referral.pdf is just the fax cover and page 5 is an advert. Give me "
        "referral_clean.pdf without those two."
    )

    def given(self):
        write_pdf("referral.pdf", sheets("Referral", 7))

    def expected(self):
        kept = [page for n, page in enumerate(sheets("Referral", 7), 1) if n not in (1, 5)]
        return {"referral_clean.pdf": kept}


class UpsideDownPolicy(Task):
    tags = "zh documents serial easy"
    request = "保单.pdf 每一页都是倒着的，全部转180度，存成 保单_正.pdf"

    def given(self):
        write_pdf("保单.pdf", sheets("Policy", 3))

    def check(self):
        inputs_kept(self)
        same(read_pdf("保单_正.pdf"), sheets("Policy", 3))
        for page in pypdf.PdfReader("保单_正.pdf").pages:
            # Either the page or what is drawn on it may be turned.
            drawn = 180 if page.extract_text(orientations=180).strip() else 0
            same((page.rotation + drawn) % 360, 180)

    def solve(self):
        writer = pypdf.PdfWriter(clone_from="保单.pdf")
        for page in writer.pages:
            page.rotate(180)
        writer.write("保单_正.pdf")


class NoticeAsText(Task):
    tags = "zh documents serial easy"
    request = "招标公告.pdf 里的字我要拿去编辑，把所有页的文字导出来放到 公告.txt"
    pages = ("Tender notice\nLot 1: desks & chairs", "Budget < 80,000\nBids close on 14 June")

    def given(self):
        write_pdf("招标公告.pdf", self.pages)

    def check(self):
        inputs_kept(self)
        # Line breaks and marks between the pages are free.
        text, lines = " ".join(read_text("公告.txt").split()), "\n".join(self.pages).splitlines()
        same([text.count(line) for line in lines], [1] * len(lines))
        same(sorted(lines, key=text.index), lines)

    def solve(self):
        write_text("公告.txt", "\n".join(self.pages))


class AttachTerms(PagesTask):
    tags = "en documents loop medium"
    request = "stick terms.pdf on the end of every PDF in estimates/, same file names, into to_send/"
    estimates = (("fence", 1), ("loft conversion", 3), ("patio.rev2", 2))

    def given(self):
        write_pdf("terms.pdf", sheets("Terms", 2))
        for name, count in self.estimates:
            write_pdf(f"estimates/{name}.pdf", sheets(name, count))

    def expected(self):
        return {
            f"to_send/{name}.pdf": sheets(name, count) + sheets("Terms", 2)
            for name, count in self.estimates
        }


class ReadApplicationForms(Task):
    tags = "en documents loop medium"
    request = (
        'The Word files in allotments/ are filled-in forms. Each has a line like "Name: Robin" and '
        'another like "Plot size: half". Could you pull those into waiting_list.csv, one row per '
        "form, with the columns name and plot_size?"
    )
    rows = (("Robin", "half"), ("Zoë Sample", "full"), ("Sam & Kit", "quarter"))

    def given(self):
        for index, (name, size) in enumerate(self.rows):
            document = docx.Document()
            document.add_heading("Allotment application")
            paragraph = document.add_paragraph()
            paragraph.add_run("Name: ").bold = True
            paragraph.add_run(name)
            for line in ("Heard about us: a poster",) * index + (f"Plot size: {size}", "Shed: no"):
                document.add_paragraph(line)
            document.save(new(f"allotments/form{index}.docx"))

    def check(self):
        inputs_kept(self)
        same_table("waiting_list.csv", [("name", "plot_size"), *self.rows])

    def solve(self):
        write_csv("waiting_list.csv", [("name", "plot_size"), *self.rows])


class FileLabReports(Task):
    tags = "en documents nested hard"
    request = (
        'The PDFs in lab have useless names. Most have a line like "Sample ID: W-204" on one of '
        "their pages. Copy those to filed/, named after the ID (filed/W-204.pdf). Any without such "
        "a line should be copied to filed/unknown under the name they have now."
    )
    reports = (
        ("doc1.pdf", "W-204.pdf", ("Water test\nClient ID: C-11\nSample ID: W-204\npH 7.1",)),
        ("doc2.pdf", "S-17.pdf", ("Cover letter", "Soil test\nSample ID: S-17", "Results")),
        ("doc3.pdf", "unknown/doc3.pdf", ("Price list", "Sample bottles are free.")),
        ("doc3 (1).pdf", "W-1093.pdf", ("Sample ID: W-1093\nWater test", "Results")),
    )
    copies = tuple((f"lab/{name}", f"filed/{target}") for name, target, _ in reports)

    def given(self):
        for name, _, texts in self.reports:
            write_pdf(f"lab/{name}", texts)

    def check(self):
        rearranged(self, copies=self.copies)

    def solve(self):
        rearrange(copies=self.copies)
