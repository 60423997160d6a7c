//! The first start's examples, built and run on their sample files.

use tenon_app::{App, ModelChoice};
use tenon_scripted::Answer;
use tenon_workflow::Language;

use crate::fixture::*;

async fn open(fixture: &Fixture) -> App {
    let mut host = fixture.host();
    host.environment.default_folder = fixture.env.folder();
    let app = App::open(host).await.unwrap();
    choose(&app, Some(ModelChoice::Endpoint(endpoint(&fixture.server.base_url())))).await;
    app
}

#[tokio::test]
async fn every_example_works_on_the_sample_files_in_both_languages() {
    let fixture = Fixture::new([]).await;
    let app = open(&fixture).await;
    for (language, made) in [
        (Language::En, ["small/noon.jpg", "by-category.xlsx", "views.pdf", "to-sow.csv"]),
        (Language::Zh, ["小图/正午.jpg", "分类合计.xlsx", "风景.pdf", "待播种.csv"]),
    ] {
        let folder = app.samples.write_files(language).await.unwrap();
        let examples = app.samples.examples().await.unwrap();
        let (photos, spending, by, amount, seeds, small) = match language {
            Language::En => {
                ("postcards", "spending.csv", "category", "amount", "seeds.csv", "small")
            }
            Language::Zh => ("明信片", "开销.csv", "类别", "金额", "种子.csv", "小图"),
        };
        let plans = [
            format!("for f in '{photos}':\n  image.save(image.resize(f, 300), folder='{small}')"),
            format!(
                "table.save(table.group('{spending}', '{by}', [sum('{amount}')]), '{}')",
                made[1]
            ),
            format!("pdf.save(pdf.from_images('{photos}'), '{}')", made[2]),
            format!("table.save(table.dedupe('{seeds}'), '{}')", made[3]),
        ];
        assert_eq!(examples.len(), plans.len());
        let sources = [photos, spending, photos, seeds];
        for ((example, plan), source) in examples.iter().zip(plans).zip(sources) {
            let request = example.request.get(language);
            let flow = if plan.starts_with("for") { "for each one:\n  1" } else { "1" };
            let answers = [
                &format!("title: T\nfrom: {source}\n- work: {request}"),
                flow,
                &format!("# work\n{plan}"),
            ];
            answers.into_iter().for_each(|answer| fixture.server.push(Answer::text(answer)));
            let id = app.conversations.create(Some(folder.clone())).await.unwrap().id;
            let view = play(&app, id, say(request), true).await;
            let stages = view.session.stages();
            let nodes: Vec<_> = view.diagram.boxes.iter().flat_map(|it| &it.figure.node).collect();
            assert!(nodes.contains(&&example.node), "{request}: {stages:?}");
            assert!(stages[2].findings.is_empty(), "{request}: {stages:?}");

            let source =
                tenon_app::Source::Definition { id: view.definition.unwrap().id, version: None };
            let review =
                app.grants.review(source.clone(), folder.clone(), Default::default()).await;
            app.grants.grant(review.unwrap().fingerprint).await.unwrap();
            let ran = app.runs.run(source, folder.clone(), Default::default()).await.unwrap();
            assert_eq!(ran.report.unwrap().failure, None, "{request}");
        }
        let [photo, totals, pdf, rows] = made.map(|name| folder.join(name));
        assert_eq!(image::image_dimensions(photo).unwrap(), (300, 200));
        assert!(totals.exists() && std::fs::read(pdf).unwrap().starts_with(b"%PDF"));
        assert_eq!(std::fs::read_to_string(rows).unwrap().lines().count(), 1 + 6);
    }
}

#[tokio::test]
async fn samples_that_are_gone_come_back_and_those_that_were_changed_stay() {
    let fixture = Fixture::new([]).await;
    let app = open(&fixture).await;
    let folder = app.samples.write_files(Language::En).await.unwrap();
    std::fs::write(folder.join("seeds.csv"), "mine").unwrap();
    std::fs::remove_file(folder.join("spending.csv")).unwrap();
    app.samples.write_files(Language::En).await.unwrap();
    assert_eq!(fixture.env.read("Tenon samples/seeds.csv"), "mine");
    assert!(fixture.env.read("Tenon samples/spending.csv").contains("Groceries"));
}
