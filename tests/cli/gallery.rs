//! Runs each template, and looks at what it wrote.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};
use tenon_scripted::Answer;
use tenon_tests::TestEnv;

use crate::samples::{bytes, dated_photo, names, pages, pdf, unzip, zip};

struct Trial<'t> {
    env: TestEnv,
    template: &'t str,
}

#[tokio::test]
async fn every_template_does_its_chore() {
    let listed = TestEnv::default().tenon(&["templates", "--json"]).await.exits(0).json();
    for template in listed.as_array().unwrap() {
        let trial = Trial { env: TestEnv::default(), template: template["name"].as_str().unwrap() };
        match trial.template {
            "convert-table" => trial.convert_table().await,
            "merge-tables" => trial.merge_tables().await,
            "dedupe-table" => trial.dedupe_table().await,
            "append-to-workbook" => trial.append_to_workbook().await,
            "reconcile-tables" => trial.reconcile_tables().await,
            "customer-statements" => trial.customer_statements().await,
            "invoice-register" => trial.invoice_register().await,
            "resize-photos" => trial.resize_photos().await,
            "compress-photos" => trial.compress_photos().await,
            "limit-photo-size" => trial.limit_photo_size().await,
            "watermark-photos" => trial.watermark_photos().await,
            "strip-photo-details" => trial.strip_photo_details().await,
            "sort-photos-by-month" => trial.sort_photos_by_month().await,
            "photos-to-pdf" => trial.photos_to_pdf().await,
            "merge-pdfs" => trial.merge_pdfs().await,
            "split-pdf" => trial.split_pdf().await,
            "pdf-to-text" => trial.pdf_to_text().await,
            "make-searchable" => trial.make_searchable().await,
            "markdown-to-pdf" => trial.markdown_to_pdf().await,
            "save-attachments" => trial.save_attachments().await,
            "markdown-to-html" => trial.markdown_to_html().await,
            "convert-to-utf8" => trial.convert_to_utf8().await,
            "move-files" => trial.move_files().await,
            "sort-files-by-type" => trial.sort_files_by_type().await,
            "set-aside-duplicates" => trial.set_aside_duplicates().await,
            "zip-folder" => trial.zip_folder().await,
            "unzip" => trial.unzip().await,
            other => panic!("{other} has no trial"),
        }
    }
}

impl Trial<'_> {
    async fn run(&self, source: &str, target: &str, more: &[&str]) -> Json {
        self.run_to(0, source, target, more).await
    }

    async fn run_to(&self, status: i32, source: &str, target: &str, more: &[&str]) -> Json {
        let template = format!("template:{}", self.template);
        let (source, target) = (format!("source={source}"), format!("target={target}"));
        let mut arguments = vec!["run", &template, "--yes", "--json"];
        for input in [source.as_str(), &target].iter().chain(more) {
            arguments.extend(["--input", input]);
        }
        self.env.tenon(&arguments).await.exits(status).json()
    }

    fn lines(&self, path: &str) -> Vec<String> {
        self.env.read(path).trim_start_matches('\u{FEFF}').lines().map(str::to_owned).collect()
    }

    async fn convert_table(&self) {
        self.env.write("a.csv", "编号;city;cost\n007;Köln;1,5\n012;=1+1;20,25\n");
        self.run("a.csv", "b.xlsx", &[]).await;
        assert!(bytes(&self.env, "b.xlsx").starts_with(b"PK"));
        self.run("b.xlsx", "out/c.json", &[]).await;
        let rows = json!([
            { "编号": "007", "city": "Köln", "cost": 1.5 },
            { "编号": "012", "city": "=1+1", "cost": 20.25 },
        ]);
        assert_eq!(serde_json::from_str::<Json>(&self.env.read("out/c.json")).unwrap(), rows);

        self.env.write("d.csv", "Trips\n\nday;cost;km\n01/02/2024;1.234,50;1.200\n");
        self.run("d.csv", "e.csv", &["date_order=day_first"]).await;
        assert_eq!(self.lines("e.csv"), ["day,cost,km", "2024-02-01,1234.50,1200"]);
    }

    async fn merge_tables(&self) {
        self.env.write("in/week2.csv", "fruit,kg\npear,2\n");
        self.env.write("in/week10.tsv", "kg\tfruit\n3\tplum\n");
        self.env.write("in/readme.txt", "no table");
        self.run("in", "all.csv", &[]).await;
        assert_eq!(self.lines("all.csv"), ["fruit,kg", "pear,2", "plum,3"]);
    }

    async fn dedupe_table(&self) {
        self.env.write("a.csv", "fruit,kg\npear,2\npear,3\npear,2\n");
        self.run("a.csv", "b.csv", &[]).await;
        assert_eq!(self.lines("b.csv"), ["fruit,kg", "pear,2", "pear,3"]);
    }

    async fn append_to_workbook(&self) {
        self.env.write("may.csv", "item,cost,day\nnails,5,2024-05-31\n");
        self.env.write("june.csv", "Cost;Item;Day\n2,5;glue;03/06/2024\n");
        self.run("may.csv", "ledger.xlsx", &[]).await;
        self.run("june.csv", "ledger.xlsx", &["sheet=Sheet1", "date_order=day_first"]).await;
        let reader = Trial { env: TestEnv::default(), template: "convert-table" };
        reader.env.write("ledger.xlsx", bytes(&self.env, "ledger.xlsx"));
        reader.run("ledger.xlsx", "all.csv", &[]).await;
        assert_eq!(
            reader.lines("all.csv"),
            ["item,cost,day", "nails,5,2024-05-31", "glue,2.5,2024-06-03"]
        );
    }

    /// A sheet of a workbook, as the lines of a CSV file.
    async fn sheet(&self, path: &str, sheet: &str) -> Vec<String> {
        let plan = format!("table.save(table.read({path:?}, sheet={sheet:?}), \"sheet.csv\")");
        self.env.write("sheet.py", plan);
        self.env.tenon(&["compile", "sheet.py", "--out", "sheet.json"]).await.exits(0);
        self.env.tenon(&["run", "sheet.json", "--yes"]).await.exits(0);
        self.lines("sheet.csv")
    }

    async fn reconcile_tables(&self) {
        self.env.write("books.csv", "no,amount\nA1,0.1\nA1,0.2\nA2,50\nA3,7\n");
        self.env.write("bank.csv", "Ref;Paid\na1;0,30\nA2;45,50\nA4;9\n");
        let more =
            ["other=bank.csv", "key=no", "amount=amount", "other_key=Ref", "other_amount=Paid"];
        self.run("books.csv", "out.xlsx", &more).await;
        for (sheet, rows) in [
            ("Different", ["no,first,second,difference", "A2,50,45.5,4.5"]),
            ("Only in first", ["no,amount", "A3,7"]),
            ("Only in second", ["Ref,Paid", "A4,9"]),
            ("Equal", ["no,first,second,difference", "A1,0.3,0.3,0"]),
        ] {
            assert_eq!(self.sheet("out.xlsx", sheet).await, rows);
        }
    }

    async fn customer_statements(&self) {
        self.env.write("a.csv", "client,item,due\nAsh,nails,1.10\nB/C,glue,5\nash,tape,2.20\n");
        self.run("a.csv", "out", &["customer=client", "amount=due"]).await;
        assert_eq!(names(&self.env, "out"), ["Ash.pdf", "B_C.pdf"]);
        let reader = Trial { env: TestEnv::default(), template: "pdf-to-text" };
        reader.env.write("a.pdf", bytes(&self.env, "out/Ash.pdf"));
        reader.run("a.pdf", "a.txt", &[]).await;
        let words = Vec::from_iter(reader.env.read("a.txt").split_whitespace().map(str::to_owned));
        assert_eq!(words.join(" "), "Ash item due nails 1.10 tape 2.20 Total 3.30");
    }

    async fn invoice_register(&self) {
        let found = |total| Answer::json(json!({ "supplier": "Holt", "total": total }));
        let (env, _server) = crate::env([found("84.50"), found("99")]).await;
        let trial = Trial { env, template: self.template };
        trial.env.write("in/a.pdf", pdf(&["Holt, to pay 84.50"]));
        trial.env.write("in/b.pdf", pdf(&["Holt, to pay 19.00"]));
        trial.run("in", "out.xlsx", &["fields=supplier, total"]).await;
        let sure = trial.sheet("out.xlsx", "Register").await;
        assert_eq!(sure, ["supplier,total,file", "Holt,84.5,in/a.pdf"]);
        let unsure = trial.sheet("out.xlsx", "Needs a look").await;
        assert!(unsure.len() == 2 && unsure[1].starts_with("in/b.pdf,"), "{unsure:?}");
    }

    async fn resize_photos(&self) {
        self.env.photo("in/wide.JPG", 240, 60);
        self.env.photo("in/tall.png", 120, 240);
        self.env.write("in/notes.txt", "no photo");
        self.env.write("in/broken.jpg", "no photo either");
        let ran = self.run_to(1, "in", "out", &["width=60"]).await;
        assert_eq!(ran["error"]["code"], "run.items_failed");
        assert_eq!(names(&self.env, "out"), ["tall.png", "wide.JPG"]);
        assert_eq!(self.env.size_of("out/wide.JPG"), (60, 15));
        assert_eq!(self.env.size_of("out/tall.png"), (60, 120));
        assert_eq!(ran["outputs"]["failures"][0]["item"], "in/broken.jpg");

        self.run("out", "out", &[]).await;
        assert_eq!(self.env.size_of("out/wide.JPG"), (60, 15));
        assert_eq!(self.env.size_of("out/wide (2).JPG"), (1200, 300));
    }

    async fn compress_photos(&self) {
        self.env.photo("in/a.jpg", 320, 240);
        self.run("in", "out", &["quality=20"]).await;
        assert_eq!(self.env.size_of("out/a.jpg"), (320, 240));
        assert!(bytes(&self.env, "out/a.jpg").len() < bytes(&self.env, "in/a.jpg").len());
    }

    async fn watermark_photos(&self) {
        self.env.photo("in/a.png", 400, 400);
        self.run("in", "out", &["text=样张"]).await;
        let open = |path| image::open(self.env.folder().join(path)).unwrap().into_rgb8();
        let (before, after) = (open("in/a.png"), open("out/a.png"));
        let pixels = after.enumerate_pixels();
        let changed: Vec<_> = pixels.filter(|(x, y, it)| before[(*x, *y)] != **it).collect();
        assert!(changed.len() > 100 && changed.iter().all(|(x, y, _)| *x > 300 && *y > 300));
    }

    async fn strip_photo_details(&self) {
        dated_photo(&self.env, "in/a.jpg", "2021:07:09 10:00:00");
        self.run("in", "out", &[]).await;
        let is_dated = |path| String::from_utf8_lossy(&bytes(&self.env, path)).contains("2021:07");
        assert!(is_dated("in/a.jpg") && !is_dated("out/a.jpg"));
        assert_eq!(self.env.size_of("out/a.jpg"), (64, 48));
    }

    async fn sort_photos_by_month(&self) {
        dated_photo(&self.env, "in/camera/a.jpg", "2021:07:09 10:00:00");
        self.env.photo("in/b.png", 8, 8);
        let mid_september_2020 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000);
        let undated = File::options().write(true).open(self.env.folder().join("in/b.png"));
        undated.unwrap().set_modified(mid_september_2020).unwrap();
        self.run("in", "out", &[]).await;
        assert_eq!(names(&self.env, "out"), ["2020-09/b.png", "2021-07/a.jpg"]);
        assert_eq!(bytes(&self.env, "out/2021-07/a.jpg"), bytes(&self.env, "in/camera/a.jpg"));
    }

    async fn photos_to_pdf(&self) {
        self.env.photo("in/10.png", 30, 40);
        self.env.photo("in/9.jpg", 80, 60);
        self.run("in", "a.pdf", &[]).await;
        let pdf = lopdf::Document::load(self.env.folder().join("a.pdf")).unwrap();
        let widths = pdf.page_iter().map(|page| pdf.get_page_images(page).unwrap()[0].width);
        assert_eq!(widths.collect::<Vec<_>>(), [80, 30]);
    }

    async fn merge_pdfs(&self) {
        self.env.write("in/part10.pdf", pdf(&["Three"]));
        self.env.write("in/part2.PDF", pdf(&["One", "Two"]));
        self.run("in", "all.pdf", &[]).await;
        assert_eq!(pages(&self.env, "all.pdf"), ["One", "Two", "Three"]);
    }

    async fn split_pdf(&self) {
        self.env.write("a.pdf", pdf(&["One", "Two", "Three"]));
        self.run("a.pdf", "out", &["pages=2"]).await;
        assert_eq!(pages(&self.env, "out/a-1.pdf"), ["One", "Two"]);
        assert_eq!(pages(&self.env, "out/a-2.pdf"), ["Three"]);
    }

    async fn pdf_to_text(&self) {
        self.env.write("a.pdf", pdf(&["One", "Two"]));
        self.run("a.pdf", "a.txt", &[]).await;
        assert_eq!(self.lines("a.txt"), ["One", "", "Two"]);
    }

    async fn limit_photo_size(&self) {
        self.env.photo("in/a.jpg", 640, 480);
        self.run("in", "out", &["size=4 KB"]).await;
        assert!(bytes(&self.env, "in/a.jpg").len() > 4000);
        assert!((2000..=4000).contains(&bytes(&self.env, "out/a.jpg").len()));
    }

    async fn make_searchable(&self) {
        let drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='500' height='350'>\
                       <text x='30' y='50' font-size='22'>Closed on Monday</text></svg>";
        self.env.write("in/a.png", tenon_nodes::drawing_as_png(drawing).unwrap());
        let scan = [
            "run",
            "template:photos-to-pdf",
            "--yes",
            "--input",
            "source=in",
            "--input",
            "target=a.pdf",
        ];
        self.env.tenon(&scan).await.exits(0);
        self.run("a.pdf", "b.pdf", &[]).await;
        let layer = std::process::Command::new("pdftotext")
            .args(["b.pdf", "-"])
            .current_dir(self.env.folder())
            .output();
        assert_eq!(String::from_utf8_lossy(&layer.unwrap().stdout).trim(), "Closed on Monday");
    }

    async fn markdown_to_pdf(&self) {
        for folder in ["", "in/"] {
            self.env.write(&format!("{folder}a.md"), "# 菜单\n\n![](art/fish.png)\n");
            self.env.photo(&format!("{folder}art/fish.png"), 30 + folder.len() as u32, 20);
            self.run(&format!("{folder}a.md"), "out/a.pdf", &[]).await;
            let pdf = lopdf::Document::load(self.env.folder().join("out/a.pdf")).unwrap();
            let width = pdf.get_page_images(pdf.page_iter().next().unwrap()).unwrap()[0].width;
            assert_eq!(width as usize, 30 + folder.len());
        }
    }

    async fn save_attachments(&self) {
        for name in ["a", "b"] {
            let head = "Subject: Bill\nContent-Type: application/pdf; name=bill.pdf";
            self.env.write(&format!("in/{name}.eml"), format!("{head}\n\n{name}"));
        }
        self.run("in", "out", &[]).await;
        assert_eq!([self.env.read("out/bill.pdf"), self.env.read("out/bill (2).pdf")], ["a", "b"]);
    }

    async fn markdown_to_html(&self) {
        self.env.write("a.md", "# 菜单\n\nFish & *chips*\n");
        self.run("a.md", "a.html", &[]).await;
        let page = self.env.read("a.html");
        assert!(page.contains("<h1>菜单</h1>") && page.contains("Fish &amp; <em>chips</em>"));
    }

    async fn convert_to_utf8(&self) {
        let gbk = b"\xC4\xE3\xBA\xC3\xA3\xAC\xCA\xC0\xBD\xE7\xA3\xAC\xD6\xD0\xCE\xC4";
        self.env.write("in/old.txt", gbk);
        self.env.write("in/new.txt", "Grüße");
        self.run("in", "out", &[]).await;
        assert_eq!(self.env.read("out/old.txt"), "你好，世界，中文");
        assert_eq!(self.env.read("out/new.txt"), "Grüße");
    }

    async fn move_files(&self) {
        self.env.write("in/a.txt", "new");
        self.env.write("in/b", "other");
        self.env.write("in/sub/c.txt", "stays");
        self.env.write("out/a.txt", "old");
        self.run("in", "out", &[]).await;
        assert_eq!(names(&self.env, "in"), ["sub/c.txt"]);
        assert_eq!(self.env.read("out/a.txt"), "old");
        assert_eq!(self.env.read("out/a (2).txt"), "new");

        self.run("out", "./out", &[]).await;
        assert_eq!(names(&self.env, "out"), ["a (2).txt", "a.txt", "b"]);
    }

    async fn sort_files_by_type(&self) {
        for name in ["a.PDF", "b.pdf", "c.tar.gz", "LICENSE"] {
            self.env.write(&format!("in/{name}"), name);
        }
        self.run("in", "in", &[]).await;
        let sorted = ["gz/c.tar.gz", "other/LICENSE", "pdf/a.PDF", "pdf/b.pdf"];
        assert_eq!(names(&self.env, "in"), sorted);
    }

    async fn set_aside_duplicates(&self) {
        for (name, text) in [("a.txt", "same"), ("b.txt", "else"), ("sub/c.txt", "same")] {
            self.env.write(&format!("in/{name}"), text);
        }
        self.run("in", "out", &[]).await;
        assert_eq!(names(&self.env, "in"), ["a.txt", "b.txt"]);
        assert_eq!(names(&self.env, "out"), ["c.txt"]);
    }

    async fn zip_folder(&self) {
        self.env.write("in/a.txt", "one");
        self.env.write("in/资料/b.txt", "two");
        self.run("in", "a.zip", &[]).await;
        unzip(&self.env, "a.zip", "out");
        assert_eq!(names(&self.env, "out"), ["a.txt", "资料/b.txt"]);
        assert_eq!(self.env.read("out/资料/b.txt"), "two");
    }

    async fn unzip(&self) {
        self.env.write("a.zip", zip(&[("a.txt", "new"), ("资料/b.txt", "two")]));
        self.env.write("out/a.txt", "old");
        self.run("a.zip", "out", &[]).await;
        assert_eq!(names(&self.env, "out"), ["a (2).txt", "a.txt", "资料/b.txt"]);
        assert_eq!(self.env.read("out/a.txt"), "old");
        assert_eq!(self.env.read("out/资料/b.txt"), "two");
    }
}

#[tokio::test]
async fn a_missing_program_is_named_before_anything_runs() {
    let mut env = TestEnv::default();
    env.write(
        "a.py",
        "file.write(\"x\", \"first.txt\")\npdf.save(pdf.from_office(\"a.docx\"), \"a.pdf\")",
    );
    env.tenon(&["compile", "a.py", "--out", "a.json"]).await.exits(0);
    let checked = env.tenon(&["check", "a.json", "--json"]).await.exits(0).json();
    assert_eq!(checked["missing_programs"], json!([]));

    env.set("PATH", env.folder());
    let checked = env.tenon(&["check", "a.json", "--json"]).await.exits(0).json();
    assert_eq!(checked["missing_programs"][0]["code"], "utility.no_libreoffice");
    let printed = env.tenon(&["check", "a.json"]).await.exits(0).stdout;
    assert!(printed.contains("apt install libreoffice-writer"), "{printed}");
    let ran = env.tenon(&["run", "a.json", "--yes", "--json"]).await.exits(1).json();
    assert_eq!(ran["error"]["code"], "utility.no_libreoffice");
    assert!(!env.folder().join("first.txt").exists());
}
