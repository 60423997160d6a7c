//! `list.only_new`: what earlier runs have handled is left out, until such a run is undone.

use tenon_tests::Desk;

use crate::reuse::{add, rows, run};

const NEW_ORDERS: &str = "items = list.only_new(table.rows(table.read('orders.csv')), key='id')";

async fn ran(desk: &Desk) -> String {
    run(desk, "Chore", &[]).await.exits(0).text("/run_id")
}

#[tokio::test]
async fn a_file_is_taken_once_and_again_after_a_change_or_an_undo() {
    let desk = Desk::default();
    let plan = "for f in list.only_new(file.list('in')):\n  file.append(f.name, 'log.txt')";
    add(&desk, "Chore", plan).await;
    desk.write("in/a.txt", "a");
    run(&desk, "Chore", &["--preview"]).await.exits(0);
    ran(&desk).await;
    ran(&desk).await;
    assert_eq!(rows(&desk, "log.txt"), ["a.txt"]);

    desk.write("in/b.txt", "b");
    let second = ran(&desk).await;
    assert_eq!(rows(&desk, "log.txt"), ["a.txt", "b.txt"]);
    desk.tenon(&["undo", &second]).await.exits(0);
    assert_eq!(rows(&desk, "log.txt"), ["a.txt"]);
    ran(&desk).await;
    desk.write("in/a.txt", "longer");
    ran(&desk).await;
    assert_eq!(rows(&desk, "log.txt"), ["a.txt", "b.txt", "a.txt"]);
}

#[tokio::test]
async fn a_photo_that_is_changed_in_place_is_not_new_and_one_that_failed_still_is() {
    let desk = Desk::default();
    let plan = "files = list.only_new(file.list('in'))\n@step(keep_going=True)\nfor f in files:\n  \
                image.save(image.resize(image.read(f), percent=50), f)";
    add(&desk, "Chore", plan).await;
    desk.write("in/a.png", "no picture");
    desk.photo("in/b.png", 80, 40);
    for _ in 0..2 {
        run(&desk, "Chore", &[]).await.exits(1).says(&["a.png"]);
    }
    desk.photo("in/a.png", 20, 20);
    ran(&desk).await;
    ran(&desk).await;
    assert_eq!([desk.size_of("in/a.png"), desk.size_of("in/b.png")], [(10, 10), (40, 20)]);
}

#[tokio::test]
async fn a_row_that_a_filter_kept_from_the_loop_waits_for_its_turn() {
    let desk = Desk::default();
    let plan = format!(
        "{NEW_ORDERS}\nfor row in list.filter(items, lambda x: x['state'] == 'paid'):\n  \
         file.append(row['id'], 'log.txt')"
    );
    add(&desk, "Chore", &plan).await;
    for orders in ["A,open\nB,open", "A,paid\nB,open", "A,paid\nB,paid"] {
        desk.write("orders.csv", format!("id,state\n{orders}"));
        ran(&desk).await;
    }
    assert_eq!(rows(&desk, "log.txt"), ["A", "B"]);
}

#[tokio::test]
async fn rows_that_are_saved_together_count_together_and_a_repeated_row_is_another() {
    let desk = Desk::default();
    let plan = "t = table.read('sales.csv')\nitems = list.only_new(table.rows(t))\n\
                table.save(table.from_rows(items, t.columns), 'new.csv')";
    add(&desk, "Chore", plan).await;
    let sales = ["tea,2\njam,3", "tea,2\njam,3\ntea,2\nfig,1", "tea,2\njam,3\ntea,2\nfig,1"];
    let new: [&[&str]; 3] = [&["tea,2", "jam,3"], &["tea,2", "fig,1"], &[]];
    for (sales, new) in sales.into_iter().zip(new) {
        desk.write("sales.csv", format!("item,price\n{sales}"));
        ran(&desk).await;
        assert_eq!(rows(&desk, "new.csv")[1..], *new);
    }
}

#[tokio::test]
async fn a_run_that_changed_no_file_is_undone_too_and_each_workflow_has_its_own_memory() {
    let desk = Desk::default();
    desk.write("orders.csv", "id,state\nA,paid\nB,paid");
    let plan = format!("{NEW_ORDERS}\nprint(items.count)");
    add(&desk, "Chore", &plan).await;
    add(&desk, "Other", &plan).await;
    let count = async |name| {
        let ran = run(&desk, name, &[]).await.exits(0).json();
        ran["outputs"].as_object().unwrap().values().next().unwrap().as_f64().unwrap()
    };
    let first = ran(&desk).await;
    assert_eq!([count("Chore").await, count("Other").await], [0.0, 2.0]);
    desk.tenon(&["undo", &first]).await.exits(0);
    assert_eq!([count("Chore").await, count("Other").await], [2.0, 0.0]);
    desk.tenon(&["undo", &first]).await.exits(1).says(&["undo.nothing"]);
    assert_eq!(count("Chore").await, 0.0);
}

#[tokio::test]
async fn a_retry_takes_a_corrected_row_and_no_later_run_repeats_it() {
    let desk = Desk::default();
    desk.write("in/a.txt", "a");
    desk.write("in/b.txt", "b");
    desk.write("orders.csv", "id,file\nA,a\nB,typo");
    let plan = format!(
        "{NEW_ORDERS}\n@step(keep_going=True)\nfor row in items:\n  \
         file.append(file.read(f\"in/{{row['file']}}.txt\"), 'log.txt')"
    );
    add(&desk, "Chore", &plan).await;
    let failed = run(&desk, "Chore", &[]).await.exits(1).text("/run_id");
    desk.write("orders.csv", "id,file\nA,a\nB,b");
    desk.tenon(&["retry", &failed]).await.exits(0);
    ran(&desk).await;
    assert_eq!(rows(&desk, "log.txt"), ["a", "b"]);
}
