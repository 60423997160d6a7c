use serde_json::{Value as Json, json};
use tenon_scripted::Answer;
use tenon_tests::{Ran, TestEnv};

use crate::env;

const PRODUCTS: &str =
    "name,price,category,uses\nKettle,1299.50,kitchen,tea\nMug,20,cup,\"tea, coffee\"\n";

async fn import(env: &TestEnv, kind: &str, content: impl AsRef<[u8]>) -> Ran {
    env.write("table.csv", content);
    env.tenon(&["shop", "import", kind, "table.csv", "--json"]).await
}

async fn shown(env: &TestEnv) -> Json {
    env.tenon(&["shop", "show", "--customer", "007", "--json"]).await.exits(0).json()
}

#[tokio::test]
async fn products_replace_the_sample_however_the_table_was_saved() {
    let env = TestEnv::default();
    import(&env, "products", PRODUCTS).await.exits(0);
    let clean = shown(&env).await["products"].clone();
    assert_eq!((clean.as_array().unwrap().len(), &clean[0]["price"]), (2, &json!(129950)));

    for saved in [
        "\u{FEFF}Our range\r\n\r\nProduct Name;PRICE (¥);Category;Uses\r\nKettle;1.299,50;kitchen;tea\r\n;;;\r\nMug;20,00;cup;tea, coffee\r\n",
        "商品名称,售价,分类,用途\nKettle,\"¥1,299.50\",kitchen,tea\nMug,¥20,cup,tea、coffee\n合计,\"¥1,319.50\",,\n",
    ] {
        env.tenon(&["shop", "reset", "--yes"]).await.exits(0);
        import(&env, "products", saved).await.exits(0);
        assert_eq!(shown(&env).await["products"], clean, "{saved}");
    }

    env.tenon(&["shop", "reset", "--yes"]).await.exits(0);
    env.write("table.csv", PRODUCTS);
    let convert = [
        "run",
        "template:convert-table",
        "--yes",
        "--input",
        "source=table.csv",
        "--input",
        "target=table.xlsx",
    ];
    env.tenon(&convert).await.exits(0);
    env.tenon(&["shop", "import", "products", "table.xlsx"]).await.exits(0);
    assert_eq!(shown(&env).await["products"], clean);
}

#[tokio::test]
async fn a_bad_table_names_its_fault_and_changes_nothing() {
    let env = TestEnv::default();
    let before = shown(&env).await;
    let orders = "order,customer,product,total,status,delivered\n";
    for (kind, table, cause) in [
        ("products", "name,colour\nMug,red\n".to_owned(), "a column called one of: price"),
        (
            "products",
            "name,price\nMug,3\nPot,-4\n".to_owned(),
            "row 3, the column \"price\" has -4",
        ),
        (
            "products",
            "Our range\n\nname,price,uses\nMug,3,tea\n\nPot,,tea\n".to_owned(),
            "in row 6,",
        ),
        ("products", "name,price\nMug,$3\nPot,€4\n".to_owned(), "€"),
        ("bundles", "name,price,products\nSet,3,AirX\n".to_owned(), "names \"AirX\", which is not"),
        ("products", "name,price\nMug,3\nmug,4\n".to_owned(), "again, with other values"),
        ("orders", format!("{orders}1,a,Mug,3,lost,\n"), "\"lost\", which is none of"),
        ("orders", format!("{orders}1,a,Mug,3,delivered,\n"), "must hold a date"),
        ("orders", format!("{orders}1,a,Mug,3,delivered,01/02/2024\n"), "01/02/2024"),
        ("orders", format!("{orders}1,a,Mug,3,paid,\n1,a,Pot,4,paid,\n"), "call it subtotal"),
    ] {
        let message = import(&env, kind, table).await.exits(1).text("/error/message");
        assert!(message.contains(cause), "{message}");
    }
    env.tenon(&["shop", "reset"]).await.exits(1);
    assert_eq!(shown(&env).await, before);
}

#[tokio::test]
async fn the_team_works_on_imported_orders_and_articles_and_a_refund_outlasts_an_import() {
    let tasks =
        ["afterSalesSpecialist", "productSpecialist"].map(|it| (it, json!({ "task": "Go" })));
    let (env, server) = env([
        Answer::text("team"),
        Answer::calls(tasks),
        Answer::call(
            "applyRefund",
            json!({ "order": "00123", "item": "whole order", "kind": "refund" }),
        ),
        Answer::text("Refunded ¥30.50."),
        Answer::call("searchKnowledge", json!({ "query": "opening hours" })),
        Answer::text("At nine."),
        Answer::text("Done."),
    ])
    .await;
    let orders = "订单号,客户,商品,小计,状态,签收日期\n00123,007,Mug,20,待发货,\n00123,007,Spoon,10.5,待发货,\n\
                  \"70,124\",007,Pot,9,已签收,2024年3月5日\n";
    import(&env, "orders", orders).await.exits(0);
    env.write("help/Opening hours.md", "We open at nine.");
    env.tenon(&["shop", "import", "articles", "help"]).await.exits(0);
    let message = "Cancel 00123. When do you open?";
    env.tenon(&["chat", "--team", "bitmall", message, "--customer", "007", "--yes"]).await.exits(0);
    assert!(server.requests()[5].to_string().contains("[Opening hours] We open at nine."));

    import(&env, "orders", orders).await.exits(0);
    let orders = shown(&env).await["orders"].clone();
    assert_eq!(
        (&orders[0]["products"], &orders[0]["refund"]),
        (&json!(["Mug", "Spoon"]), &json!("refund"))
    );
    assert_eq!(
        (&orders[1]["id"], &orders[1]["delivered_on"]),
        (&json!("70124"), &json!("2024-03-05"))
    );
}

#[tokio::test]
async fn the_first_import_ends_the_sample_and_brings_its_own_currency() {
    let (env, server) = env([]).await;
    let set = async |flags: &[&str]| env.tenon(&[&["shop", "set", "--json"], flags].concat()).await;
    assert_eq!(set(&["--return-days", "30"]).await.exits(1).text("/error/code"), "shop.is_sample");
    for (table, price) in [
        ("name,price\nMug,$49.99\n", "$49.99"),
        ("name,price (EUR)\nMug,49.99\n", "€49.99"),
        ("name,price,currency\nMug,49.99,CHF\n", "CHF 49.99"),
        ("名称,价格\nMug,49.99\n", "¥49.99"),
        ("name,price\nMug,49.99\n", "49.99"),
    ] {
        env.tenon(&["shop", "reset", "--yes"]).await.exits(0);
        let shop = import(&env, "products", table).await.exits(0).json();
        let counts =
            json!({ "products": 1, "bundles": 0, "orders": 0, "articles": 0, "refunds": 0 });
        assert_eq!((&shop["counts"], &shop["customers"]), (&counts, &json!([])));
        assert_eq!(shop["settings"]["return_days"], Json::Null);

        let calls =
            [("compareProducts", json!({ "products": ["mug"] })), ("queryOrder", json!({}))];
        for answer in [Answer::text("simple"), Answer::calls(calls), Answer::text("So.")] {
            server.push(answer);
        }
        env.tenon(&["chat", "--team", "bitmall", "How much is it?"]).await.exits(0);
        let told = server.requests().pop().unwrap().to_string();
        assert!(told.contains(&format!("Mug costs {price}.")) && told.contains("has no customer"));
    }

    assert_eq!(
        set(&["--currency", "money"]).await.exits(1).text("/error/code"),
        "shop.bad_currency"
    );
    let settings = set(&["--currency", "usd", "--return-days", "30"]).await.exits(0).json();
    assert_eq!(
        settings["settings"],
        json!({ "is_sample": false, "currency": "$", "return_days": 30, "fault_days": null })
    );
    let refused = import(&env, "products", "name,price\nPot,¥5\n").await.exits(1);
    assert!(
        refused.text("/error/message").contains("is in ¥, and the shop's other prices are in $")
    );
    import(&env, "bundles", "name,price,products\nSet,3,mug\n").await.exits(0);
}

#[tokio::test]
async fn every_customer_is_listed_and_a_shop_of_orders_alone_stays_the_users() {
    let env = TestEnv::default();
    let rows: String = (1..=300).map(|n| format!("{n},K{n:03},Mug,2,4.50,paid\n")).collect();
    import(&env, "orders", format!("order,customer,product,qty,unit price,status\n{rows}"))
        .await
        .exits(0);
    let shop = env.tenon(&["shop", "show", "--customer", "K300", "--json"]).await.exits(0).json();
    assert_eq!((&shop["customers"][299], &shop["products"]), (&json!("K300"), &json!([])));
    assert_eq!(
        shop["orders"][0]["items"],
        json!([{ "product": "Mug", "quantity": 2, "amount": 900 }])
    );
}
