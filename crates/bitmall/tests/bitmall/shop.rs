use serde_json::json;

use crate::fixture::*;

#[tokio::test]
async fn a_bundle_follows_from_prices_budget_and_what_is_owned() {
    let fixture = Fixture::new().await;
    for (arguments, expected) in [
        (
            json!({ "need": "sports", "budget": 3000 }),
            "Phone S1 ¥1999, for ¥2799 in all as a bundle, ¥198 off",
        ),
        (json!({ "need": "sports", "budget": 2799 }), "leaves ¥0 of your ¥2799"),
        (json!({ "need": "running", "budget": 899 }), "AirX ¥399 + WatchFit ¥599, for ¥899"),
        (json!({ "need": "running", "budget": 898 }), "I recommend AirX ¥399, for ¥399"),
        (json!({ "need": "sports", "budget": 100 }), "Nothing more fits"),
        (
            json!({ "need": "gym", "owned": ["a phone", "BandPro"] }),
            "have: phone, BandPro. I recommend WatchFit ¥599, for",
        ),
        // The speaker and the bulb are among the customer's orders.
        (
            json!({ "need": "smart home" }),
            "have: LumiBulb, SoundBox Mini. I recommend SafeCam ¥249, for",
        ),
        (json!({ "need": "smart home", "owned": ["SafeCam"], "budget": 600 }), "is complete"),
        (json!({ "need": "knitting" }), "What should the set be for?"),
    ] {
        let told = fixture.observe(IOT, "recommendBundle", arguments).await;
        assert!(told.contains(expected), "{told}");
    }
    fixture.observe(AFTER_SALES, "applyRefund", refund("88231")).await;
    let told = fixture.observe(IOT, "recommendBundle", json!({ "need": "smart home" })).await;
    assert!(told.contains("SafeCam ¥249 + SoundBox Mini ¥299"), "{told}");
}

#[tokio::test]
async fn a_comparison_commits_to_what_suits_the_need_and_the_budget() {
    let fixture = Fixture::new().await;
    for (arguments, expected) in [
        (
            json!({ "products": ["headphones"], "need": "my commute" }),
            "For commuting I recommend AirX.",
        ),
        (
            json!({ "products": ["AirX", "BandPro"], "need": "music" }),
            "For music I recommend BandPro.",
        ),
        (json!({ "products": ["耳机"], "need": "music", "budget": 500 }), "I recommend AirX"),
        (json!({ "products": ["Zed 9"] }), "We don't sell “Zed 9”."),
    ] {
        let told = fixture.observe(PRODUCT, "compareProducts", arguments).await;
        assert!(told.contains(expected), "{told}");
    }
}

#[tokio::test]
async fn search_ranks_policy_and_product_articles_in_both_languages() {
    let fixture = Fixture::new().await;
    for (query, first) in [
        ("几天内能退货", "[退货政策"),
        ("能开发票吗", "[发票]"),
        ("are repairs covered for the AirX", "[Warranty"),
        ("is WatchFit waterproof", "[WatchFit"),
    ] {
        let told = fixture.observe(PRODUCT, "searchKnowledge", json!({ "query": query })).await;
        assert!(
            told.lines().find(|line| line.starts_with('[')).unwrap().starts_with(first),
            "{told}"
        );
    }
    let told = fixture.observe(PRODUCT, "searchKnowledge", json!({ "query": "zebra" })).await;
    assert_eq!(told, "I found nothing on that.");
}

#[tokio::test]
async fn orders_and_parcels_come_from_the_database() {
    let fixture = Fixture::new().await;
    assert_eq!(
        fixture.observe(AFTER_SALES, "queryOrder", json!({ "orders": ["88231"] })).await,
        "Order 88231 (SoundBox Mini, ¥299) was delivered on 2030-03-18. \
         It can be returned for any reason until 2030-03-25."
    );
    let all = fixture.observe(AFTER_SALES, "queryLogistics", json!({})).await;
    assert!(all.starts_with("Order 88246 (LumiBulb) is on its way. Parcel: ZTO ZT5520871346."));
    assert_eq!(all.lines().count(), 6);
}
