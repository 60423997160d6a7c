//! Which paths a chore starts from and ends in.

use std::path::Path;

use super::Chore;
use super::kind::Kind;
use super::pattern::pattern;
use crate::literals::{Literals, NamedPath, may_mean_many, places_of};
use crate::{Brief, Requirement, Thing, ThingRole, Workspace};

/// What the newest message that names any says, in each role. `earlier` fills in the rest.
pub(crate) fn objects(
    brief: &Brief,
    earlier: Option<&Requirement>,
    workspace: &dyn Workspace,
) -> Vec<Thing> {
    let (literals, messages) = (Literals::find(&brief.messages(), workspace), brief.messages());
    let newest = messages.len() - 1;
    let named = |role| -> Vec<&NamedPath> {
        let is_news = |it: &&NamedPath| earlier.is_none() || it.message == newest;
        literals.latest(role).into_iter().filter(is_news).collect()
    };
    let paths = |role| -> Vec<String> { named(role).iter().map(|it| it.path.clone()).collect() };
    let before = |role| earlier.into_iter().flat_map(move |it| it.paths(role)).map(str::to_owned);
    let (mut sources, mut targets) = (paths(ThingRole::Source), paths(ThingRole::Target));

    if let [a, b] = named(ThingRole::Target)[..]
        && let Some((folder, file)) =
            [(a, b), (b, a)].into_iter().find(|(a, b)| a.is_folder() && !b.is_folder())
    {
        let is_bare = parent(&file.path).is_none();
        let joined = format!("{}/{}", folder.path.trim_end_matches('/'), file.path);
        let makes_several = pattern!("(its|their) own|separate|.*(单独|各自|各存)");
        if is_bare {
            targets = vec![joined];
        } else if file.path.starts_with(&folder.path) {
            let meant = if makes_several.is_in(messages[file.message]) { folder } else { file };
            targets = vec![meant.path.clone()];
        }
    }
    if targets.is_empty() {
        let examples = literals
            .asides
            .iter()
            .filter(|it| it.is_example && (earlier.is_none() || it.message == newest));
        let folders = examples.filter(|it| !it.sighting.exists).filter_map(|it| parent(&it.path));
        targets.extend(folders.take(1));
    }
    let change = literals.strip(messages[newest]);
    let replaces = pattern!("instead|rather|wrong|not|.*(换|改|错|不是)").is_in(&change);
    let adds = pattern!("<also>|after|before|at the end|.*(也|加上|再加|还有).*").is_in(&change)
        || (before(ThingRole::Source).count() > 1 && !replaces)
        || sources.iter().any(|it| before(ThingRole::Source).any(|old| old == *it));
    if sources.is_empty() || adds {
        let new = sources.into_iter().filter(|it| before(ThingRole::Source).all(|old| old != *it));
        sources = before(ThingRole::Source).chain(new.collect::<Vec<_>>()).collect();
    }
    if earlier.is_some() && sources.len() > 1 {
        sources.retain(|it| !is_left_out(it, messages[newest]));
    }
    if targets.is_empty()
        || pattern!("as well|also want|.*(也[要来]一份|再来一份|另外再)").is_in(&change)
            && targets.iter().all(|new| before(ThingRole::Target).all(|old| old != *new))
    {
        targets = targets.into_iter().chain(before(ThingRole::Target)).collect();
    }
    // "Now do that for the whole folder."
    if let ([only], true) = (&sources[..], earlier.is_some()) {
        let is_file = !workspace.look(only).is_folder;
        let means_folder = may_mean_many(&change)
            && pattern!(
                "folder|directory|(all|every|each|other) … (files?|<images>|pdfs?)\
                 |.*(文件夹|目录|(所有|其他|全部|每)[^,]*(图|照片|文件)).*"
            )
            .is_in(&change);
        if is_file && means_folder && !pattern!("(new|another) folder|folder called").is_in(&change)
        {
            sources = vec![parent(only).unwrap_or_else(|| ".".to_owned())];
        }
        let was_file = before(ThingRole::Source).any(|it| !workspace.look(&it).is_folder);
        if was_file && workspace.look(&sources[0]).is_folder && named(ThingRole::Target).is_empty()
        {
            let folder = |it: String| {
                if Path::new(&it).extension().is_some() { parent(&it) } else { Some(it) }
            };
            targets = targets.into_iter().filter_map(folder).collect();
        }
    }
    // "owl.png and the rest of birds": the folder is meant.
    let folders: Vec<String> =
        sources.iter().filter(|it| workspace.look(it).is_folder).cloned().collect();
    sources.retain(|it| {
        parent(it)
            .is_none_or(|above| folders.iter().all(|folder| folder.trim_end_matches('/') != above))
    });

    let thing = |role| move |path: String| Thing { name: path.clone(), role, path: Some(path) };
    let sources = sources.into_iter().map(thing(ThingRole::Source));
    sources.chain(targets.into_iter().map(thing(ThingRole::Target))).collect()
}

/// "Leave the letter out", "附件.pdf 不要了".
fn is_left_out(path: &str, change: &str) -> bool {
    let stem = Path::new(path).file_stem().and_then(|it| it.to_str()).unwrap_or(path);
    places_of(change, path).chain(places_of(change, stem)).any(|place| {
        let (before, after) = (&change[..place.start], &change[place.end..]);
        pattern!("(<remove>|without|skip|instead of|(don't|not) (need|want)|不要) (the|my)? $")
            .is_in(before)
            || pattern!("^ (out|就?(不要|不用|去掉|拿掉))").is_in(after)
    })
}

pub(super) fn parent(path: &str) -> Option<String> {
    let parent = Path::new(path).parent()?.to_str()?;
    (!parent.is_empty()).then(|| parent.to_owned())
}

impl Chore {
    pub(super) fn is_in_place(&self) -> bool {
        let phrase = pattern!(
            "in[ -]place|overwrit~|(same|in that|in this) file|save it back|replace the original~\
             |.*(覆盖原|原地|就地|直接改|存回|写回|原文件上)"
        );
        // Who changes a setting in a file means that file.
        let edits = pattern!(
            "change|set|update|replace|switch|turn|.*(改成|改为|换成|设为|替换)\
             |(add|append|prepend|insert|put|stick|.*[加补]) … <quote>"
        );
        let is_edited = matches!(self.source_kind(), Kind::Json | Kind::Yaml | Kind::Text)
            && self.folder().is_none()
            && !self.sources.is_empty()
            && self.whole().find(edits).is_some();
        self.targets.is_empty() && (is_edited || self.whole().find(phrase).is_some())
    }
}
