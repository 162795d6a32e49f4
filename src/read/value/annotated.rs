//! A model together with the values that tell a reader where its parts came from. A search needs none of them.

use super::Value;
use crate::base::text::Text;
use crate::model::{Instance, Model, VarId};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone)]
pub struct Annotated {
    pub bare: Arc<Model>,
    /// The loop values of all instances. Those of one start at `Instance::bindings`.
    pub bindings: Arc<Vec<Value>>,
    /// When re-planning, what visible variables were before, in file order. A value may lie outside its domain.
    /// Under the successor of a list's value stands `Lists::described`.
    pub earlier: Option<Arc<[(VarId, Value)]>>,
}

impl Deref for Annotated {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.bare
    }
}

impl Annotated {
    pub fn loop_values(&self, instance: Instance) -> impl Iterator<Item = (&Text, &Value)> {
        let values = &self.bindings[instance.bindings as usize..];
        self.constraint_of(instance).loop_names.iter().zip(values).filter(|(name, _)| &***name != "_")
    }
}
