//! `list.only_new`: what earlier runs have handled is left out, until such a run is undone.

use tenon_tests::TestEnv;

use crate::reuse::{add, rows, run};

const NEW_ORDERS: &str = "items = list.only_new(table.rows(table.read('orders.csv')), key='id')";

async fn ran(env: &TestEnv) -> String {
    run(env, "Chore", &[]).await.exits(0).text("/run_id")
}

#[tokio::test]
async fn a_file_is_taken_once_and_again_after_a_change_or_an_undo() {
    let env = TestEnv::default();
    let plan = "for f in list.only_new(file.list('in')):\n  file.append(f.name, 'log.txt')";
    add(&env, "Chore", plan).await;
    env.write("in/a.txt", "a");
    run(&env, "Chore", &["--preview"]).await.exits(0);
    ran(&env).await;
    ran(&env).await;
    assert_eq!(rows(&env, "log.txt"), ["a.txt"]);

    env.write("in/b.txt", "b");
    let second = ran(&env).await;
    assert_eq!(rows(&env, "log.txt"), ["a.txt", "b.txt"]);
    env.tenon(&["undo", &second]).await.exits(0);
    assert_eq!(rows(&env, "log.txt"), ["a.txt"]);
    ran(&env).await;
    env.write("in/a.txt", "longer");
    ran(&env).await;
    assert_eq!(rows(&env, "log.txt"), ["a.txt", "b.txt", "a.txt"]);
}

#[tokio::test]
async fn a_photo_that_is_changed_in_place_is_not_new_and_one_that_failed_still_is() {
    let env = TestEnv::default();
    let plan = "files = list.only_new(file.list('in'))\n@step(keep_going=True)\nfor f in files:\n  \
                image.save(image.resize(image.read(f), percent=50), f)";
    add(&env, "Chore", plan).await;
    env.write("in/a.png", "no picture");
    env.photo("in/b.png", 80, 40);
    for _ in 0..2 {
        run(&env, "Chore", &[]).await.exits(1).says(&["a.png"]);
    }
    env.photo("in/a.png", 20, 20);
    ran(&env).await;
    ran(&env).await;
    assert_eq!([env.size_of("in/a.png"), env.size_of("in/b.png")], [(10, 10), (40, 20)]);
}

#[tokio::test]
async fn a_row_that_a_filter_kept_from_the_loop_waits_for_its_turn() {
    let env = TestEnv::default();
    let plan = format!(
        "{NEW_ORDERS}\nfor row in list.filter(items, lambda x: x['state'] == 'paid'):\n  \
         file.append(row['id'], 'log.txt')"
    );
    add(&env, "Chore", &plan).await;
    for orders in ["A,open\nB,open", "A,paid\nB,open", "A,paid\nB,paid"] {
        env.write("orders.csv", format!("id,state\n{orders}"));
        ran(&env).await;
    }
    assert_eq!(rows(&env, "log.txt"), ["A", "B"]);
}

#[tokio::test]
async fn rows_that_are_saved_together_count_together_and_a_repeated_row_is_another() {
    let env = TestEnv::default();
    let plan = "t = table.read('sales.csv')\nitems = list.only_new(table.rows(t))\n\
                table.save(table.from_rows(items, t.columns), 'new.csv')";
    add(&env, "Chore", plan).await;
    let sales = ["tea,2\njam,3", "tea,2\njam,3\ntea,2\nfig,1", "tea,2\njam,3\ntea,2\nfig,1"];
    let new: [&[&str]; 3] = [&["tea,2", "jam,3"], &["tea,2", "fig,1"], &[]];
    for (sales, new) in sales.into_iter().zip(new) {
        env.write("sales.csv", format!("item,price\n{sales}"));
        ran(&env).await;
        assert_eq!(rows(&env, "new.csv")[1..], *new);
    }
}

#[tokio::test]
async fn a_run_that_changed_no_file_is_undone_too_and_each_workflow_has_its_own_memory() {
    let env = TestEnv::default();
    env.write("orders.csv", "id,state\nA,paid\nB,paid");
    let plan = format!("{NEW_ORDERS}\nprint(items.count)");
    add(&env, "Chore", &plan).await;
    add(&env, "Other", &plan).await;
    let count = async |name| {
        let ran = run(&env, name, &[]).await.exits(0).json();
        ran["outputs"].as_object().unwrap().values().next().unwrap().as_f64().unwrap()
    };
    let first = ran(&env).await;
    assert_eq!([count("Chore").await, count("Other").await], [0.0, 2.0]);
    env.tenon(&["undo", &first]).await.exits(0);
    assert_eq!([count("Chore").await, count("Other").await], [2.0, 0.0]);
    env.tenon(&["undo", &first]).await.exits(1).says(&["undo.nothing"]);
    assert_eq!(count("Chore").await, 0.0);
}

#[tokio::test]
async fn a_retry_takes_a_corrected_row_and_no_later_run_repeats_it() {
    let env = TestEnv::default();
    env.write("in/a.txt", "a");
    env.write("in/b.txt", "b");
    env.write("orders.csv", "id,file\nA,a\nB,typo");
    let plan = format!(
        "{NEW_ORDERS}\n@step(keep_going=True)\nfor row in items:\n  \
         file.append(file.read(f\"in/{{row['file']}}.txt\"), 'log.txt')"
    );
    add(&env, "Chore", &plan).await;
    let failed = run(&env, "Chore", &[]).await.exits(1).text("/run_id");
    env.write("orders.csv", "id,file\nA,a\nB,b");
    env.tenon(&["retry", &failed]).await.exits(0);
    ran(&env).await;
    assert_eq!(rows(&env, "log.txt"), ["a", "b"]);
}
