//! The questions that can be asked of a model, one to a file.

mod ambiguity;
mod best;
mod clues;
mod common_rules;
mod count;
mod draw;
mod forced;
mod guess;
mod parts;
mod rival;
mod search;
mod selectors;
mod spare;
mod steps;
mod tree;
mod verify;
mod why;

pub use crate::search::portfolio::{
    Account, Accounts, Event, Frontier, Mode, Report, Settings, Status, Task, switched_off,
};
pub use crate::search::searchers::plain::{Estimate, Magnitude, Probes, Quantity, Verdict, estimate};
pub use ambiguity::{Doubt, doubt, place_of};
pub use clues::handed_out;
pub use common_rules::CommonRules;
pub use draw::Drawer;
pub use forced::{Forced, forced};
pub use parts::parts;
pub use rival::Rival;
pub use search::{STEP, Search, run};
pub use spare::{Spare, spare};
pub use steps::{Claim, Ending, Step, Steps, Supposition};
pub use tree::{Tree, TreeNode, TreeOptions, tree};
pub use verify::{Verification, broken, verify};
pub use why::{Conflict, conflict};
