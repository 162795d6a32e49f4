//! Makes the lists of one name.

use crate::model::{Keys, Lists};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::compile::program::Declaration;
use crate::read::value::{ListForm, ListView, Restricted, Value};

/// The model has a cell for each two of the values and the lists, so their number is limited.
const MOST_NODES: usize = 3000;

impl Evaluator<'_> {
    pub fn declare_lists(
        &mut self,
        global: usize,
        declaration: &Declaration,
        axes: Vec<(Keys, usize)>,
    ) -> Evaluated<Value> {
        let name = &self.program.globals[global].name;
        let (values, value_count) = self.distinct_keys(&declaration.domain, "`lists`")?;
        let sizes = axes.iter().map(|(_, length)| *length.max(&1));
        if value_count.saturating_add(sizes.fold(1, usize::saturating_mul)) > MOST_NODES {
            let help = format!("the values and the lists of one variable may be {MOST_NODES} together");
            return Err(self.too_many(MOST_NODES, "value").map(|error| error.help(help)));
        }
        let is_optional = declaration.is_optional;
        let (next, labels, positions) = Default::default();
        let lists = Lists { name: name.text.clone(), axes, values, value_count, is_optional, next, labels, positions };
        if lists.count() == 0 && value_count > 0 && !is_optional {
            let error = self.bad_domain("these values have no list to stand in".into(), "the `index` is empty");
            return Err(error.map(|error| error.at(name.span, "has no list")));
        }
        self.spend((value_count + lists.count()).pow(2))?;
        // Texts get their codes in the order of the declaration, as those of a domain do.
        self.alike(Vec::from_iter((0..value_count).map(|node| lists.value(node))).iter())?;
        let place = self.model.declare_lists(lists.clone(), global, declaration.hidden);
        Ok(lists.shaped(|list| {
            let view = ListView { lists: place, list, before: Vec::new(), after: Vec::new(), form: ListForm::Values };
            if value_count == 0 { Value::list(Vec::new()) } else { Restricted::List(view).into() }
        }))
    }
}
