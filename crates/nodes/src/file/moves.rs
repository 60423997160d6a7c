//! Renames many files at once, so that none takes the place of another that has yet to move.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use tenon_engine::{Clash, Fault, Files};

use crate::destination::name_of;

pub struct Move {
    /// Where the file is now.
    pub at: PathBuf,
    pub to: PathBuf,
    /// Where it started and where it is to go, in the one spelling that can be compared.
    pub real: PathBuf,
    pub real_target: PathBuf,
}

/// Renames each file after the one that has its new name, so that a chain needs no detour. In a
/// circle, one file steps aside first, under a name that is easy to find if the run is stopped.
pub fn carry_out(files: &Files, moves: &mut [Move], clash: Clash) -> Result<(), Fault> {
    // Many disks ignore letter case.
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut ours: HashSet<_> = moves.iter().map(|step| folded(&step.real)).collect();
    let mut waiting: HashMap<_, _> = moves.iter().map(|step| step.real.clone()).zip(0..).collect();
    for first in 0..moves.len() {
        let mut chain: Vec<usize> = Vec::new();
        let mut next = waiting.remove(&moves[first].real);
        while let Some(place) = next {
            chain.push(place);
            next = waiting.remove(&moves[place].real_target);
        }
        let Some((&last, earlier)) = chain.split_last() else { continue };
        if let Some(&place) = earlier.iter().find(|&&p| moves[p].real == moves[last].real_target) {
            let blocker = &mut moves[place];
            let aside = blocker.at.with_added_extension("renaming");
            blocker.at = files.rename(&blocker.at, &aside, Clash::KeepBoth)?;
        }
        for &place in chain.iter().rev() {
            let step = &mut moves[place];
            let is_ours = ours.contains(&folded(&step.real_target));
            step.at =
                files.rename(&step.at, &step.to, if is_ours { Clash::KeepBoth } else { clash })?;
            ours.insert(folded(&step.real.with_file_name(name_of(&step.at))));
        }
    }
    Ok(())
}
