//! A workflow made by hand, with no model.

use tenon_tests::TestEnv;

use crate::accessibility::findings;
use crate::window::{Window, eventually};

pub const EDITOR: &str = "Workflow editor";
const CANVAS: &str = "//*[@aria-label = 'Workflow editor']//*[@role = 'figure']";
const ON_RESIZE: &str = "//*[h3 = 'Resize an image']";

pub async fn add(window: &Window, search: &str, title: &str) {
    window.part_click(EDITOR, "Add a step").await;
    window.fill("What should the step do?", search).await;
    window.click_at(&format!("//*[@role = 'option'][.//strong = '{title}']")).await;
    window.has(&format!("//aside//h2[. = '{title}']")).await;
}

pub async fn select(window: &Window, title: &str) {
    window.click_at(&format!("{CANVAS}//h3[. = '{title}']")).await;
    window.has(&format!("//aside//h2[. = '{title}']")).await;
}

async fn resize_says(window: &Window, text: &str) {
    window.has(&format!("{CANVAS}{ON_RESIZE}/p[contains(., '{text}')]")).await;
}

#[tokio::test]
async fn a_loop_is_made_by_hand_mended_undone_redone_saved_and_run() {
    let mut env = TestEnv::default();
    env.set("HOME", env.folder());
    env.photo("trip/a.png", 120, 80);
    env.photo("trip/b.png", 90, 90);
    let window = Window::open(&env).await;
    window.click("Skip this, and choose in Settings").await;
    window.click("Workflows").await;
    window.click("New workflow").await;
    window.fill("Workflow name", "Small copies").await;

    window.press("ctrl+i").await;
    window.shows("Loops and branches").await;
    for key in ["l", "o", "o", "p"] {
        window.press(key).await;
    }
    window.has("//*[@role = 'combobox'][@value = 'loop']").await;
    window.press("Return").await;
    window.has("//aside//h2[. = 'For each']").await;
    add(&window, "缩放", "Resize an image").await;
    window.part_shows(EDITOR, "2 problems").await;
    window.fill("Width", "wide").await;
    resize_says(&window, "must be a whole number").await;
    window.fill("Width", "30").await;
    resize_says(&window, "Width: 30").await;

    add(&window, "save picture", "Save an image").await;
    window.fill("Save as", "small/").await;
    window.click("Use an earlier result for Save as").await;
    window.shows("Ask me with each run").await;
    assert_eq!(findings(&window).await, [""; 0]);
    window.click_at("//*[@role = 'option'][. = \"this file's name\"]").await;
    window.part_click(EDITOR, "Save").await;
    window.shows("It can't be saved yet. “Folder” needs a value.").await;
    assert_eq!(findings(&window).await, [""; 0]);
    window.fill("Folder", "trip").await;
    window.has(&format!("{CANVAS}[.//p = 'Folder: trip'][not(.//*[@data-flawed = 'true'])]")).await;

    select(&window, "Read an image").await;
    window.press("Delete").await;
    resize_says(&window, "no longer there").await;
    window.part_click(EDITOR, "Undo").await;
    resize_says(&window, "Width: 30").await;
    window.part_click(EDITOR, "Redo").await;
    resize_says(&window, "no longer there").await;
    window.press("ctrl+z").await;
    resize_says(&window, "Width: 30").await;

    // The window's own shortcuts lead nowhere from here.
    window.press("ctrl+1").await;
    window.click("Close the editor").await;
    window.shows("Close without saving?").await;
    window.part_click(EDITOR, "Cancel").await;
    window.part_click(EDITOR, "Save").await;
    window.part_shows("Workflow", "Small copies").await;

    window.part_click("Workflow", "Run").await;
    window.click("Start").await;
    window.click("Allow").await;
    let is_done = async || env.folder().join("small/b.png").exists().then_some(());
    eventually(is_done).await.expect("the run saves the last picture");
    assert_eq!((env.size_of("small/a.png"), env.size_of("small/b.png")), ((30, 20), (30, 30)));
}
