//! Stand-ins for what a recipe names outside its folder: a server on loopback for each web site,
//! and a subfolder for the home folder.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, OnceLock};

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use tenon_builder::Recipe;
use tenon_tests::site::{Heard, Site, reply};

use crate::run::turns;
use crate::{Result, formats};

const HOME: &str = "~/";
const LOCAL_HOME: &str = "home-folder/";

static ORIGIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"https?://[A-Za-z0-9.-]*[A-Za-z0-9](:[0-9]+)?").unwrap());

/// By their public address, without escapes.
type Pages = HashMap<String, Vec<u8>>;

pub struct StandIns {
    /// By the origin that each stands in for.
    sites: HashMap<String, Site>,
    pages: Arc<OnceLock<Pages>>,
}

pub fn is_address(name: &str) -> bool {
    name.starts_with("http://") || name.starts_with("https://")
}

pub fn is_web_node(id: &str) -> bool {
    ["http.", "feed.", "chat."].iter().any(|family| id.starts_with(family))
}

impl StandIns {
    /// Unless the recipe `is_online`, its addresses are only text, and stay as they are.
    pub fn start(recipe: &Recipe, is_online: bool) -> Result<Self> {
        let files = || turns(recipe).flat_map(|turn| &turn.files);
        let texts = turns(recipe).flat_map(|turn| &turn.plan).chain(files().map(|(name, _)| name));
        let origins = texts.filter(|_| is_online).flat_map(|text| ORIGIN.find_iter(text));
        let origins: BTreeSet<_> = origins.map(|found| found.as_str().to_owned()).collect();

        let pages = Arc::new(OnceLock::new());
        let serve = |origin: String| {
            let pages = pages.clone();
            (origin.clone(), Site::web(move |heard| answer(&origin, heard, pages.wait())))
        };
        let stand_ins = Self { sites: origins.into_iter().map(serve).collect(), pages };
        let mut pages = Pages::new();
        for (address, content) in files().filter(|(name, _)| is_address(name)) {
            pages.insert(page_key(address), formats::make(address, &stand_ins.to_local(content))?);
        }
        stand_ins.pages.get_or_init(|| pages);
        Ok(stand_ins)
    }

    pub fn hosts(&self) -> impl Iterator<Item = String> {
        self.sites.values().map(|site| format!("127.0.0.1:{}", site.port))
    }

    pub fn page(&self, address: &str) -> Option<&Vec<u8>> {
        self.pages.get()?.get(&page_key(address))
    }

    pub fn to_local(&self, text: &str) -> String {
        let local = |found: &Captures| match self.sites.get(&found[0]) {
            Some(site) => site.url(""),
            None => found[0].to_owned(),
        };
        ORIGIN.replace_all(text, local).replace(HOME, LOCAL_HOME)
    }

    pub fn to_public(&self, text: &str) -> String {
        let public = |found: &Captures| {
            let site = self.sites.iter().find(|(_, site)| site.url("") == found[0]);
            site.map_or(&found[0], |(origin, _)| origin.as_str()).to_owned()
        };
        ORIGIN.replace_all(text, public).replace(LOCAL_HOME, HOME)
    }

    /// The recipe with the stand-ins in its texts, if it needs any.
    pub fn localized(&self, recipe: &Recipe) -> Option<Recipe> {
        let mut local = recipe.clone();
        self.localize(&mut local).then_some(local)
    }

    fn localize(&self, turn: &mut Recipe) -> bool {
        let files = turn.files.iter().map(|(name, text)| (self.to_local(name), text.clone()));
        turn.files = files.collect();
        let mut has_changed = turn.revision.as_deref_mut().is_some_and(|it| self.localize(it));
        let texts = [Some(&mut turn.request), turn.requirement.as_mut(), turn.plan.as_mut()];
        for text in texts.into_iter().flatten() {
            let local = self.to_local(text);
            has_changed |= local != *text;
            *text = local;
        }
        has_changed
    }
}

fn page_key(address: &str) -> String {
    percent_decode_str(address).decode_utf8_lossy().trim_end_matches('/').to_owned()
}

/// An address without a query answers for every query that has no page of its own.
fn answer(origin: &str, heard: &Heard, pages: &Pages) -> Vec<u8> {
    let target = heard.line.split(' ').nth(1).unwrap_or_default();
    let path = target.split('?').next().unwrap_or_default();
    let page = [target, path].iter().find_map(|it| pages.get(&page_key(&format!("{origin}{it}"))));
    page.map_or_else(|| reply(404, &[], ""), |body| reply(200, &[], body))
}
