//! A part of a loop's body that the evaluator takes from its values at prime powers.

use std::sync::Arc;

use crate::base::error::Span;
use crate::lang::program::Node;
use crate::math::sieve::factors::Tabulated;

/// Says that a node is a function of one of its own parts, which is called its *argument*. Where the
/// argument is an integer within the function's limit, the node cannot fail and has no effect.
#[derive(Clone)]
pub struct Tabulation {
    /// The node is known by its address, so a tabulation must not be used once the node is dropped.
    pub(super) address: usize,
    pub span: Span,
    /// The argument's position in [`Node::descendants`].
    pub(super) argument: usize,
    /// The outer variables that the node reads, with the values that it was read for.
    pub assumed: Vec<(usize, i64)>,
    pub function: Arc<Tabulated>,
    pub outcome: Outcome,
}

/// How a node's value follows from the function's.
#[derive(Clone, Copy)]
pub enum Outcome {
    /// The node is true where the function is 1.
    Truth,
    /// The node is the function divided by this power of the argument.
    Over(u8),
}

impl Tabulation {
    #[inline]
    pub fn is_of(&self, node: &Node) -> bool {
        self.address == std::ptr::from_ref(node).addr()
    }

    pub fn argument<'n>(&self, node: &'n Node) -> &'n Node {
        node.descendants()[self.argument]
    }
}

/// Makes the tabulations within a node hold for a copy of it too.
pub fn extend_to_copy(tabulations: &mut Vec<Tabulation>, original: &Node, copy: &Node) {
    for (node, copy) in original.descendants().into_iter().zip(copy.descendants()) {
        let address = std::ptr::from_ref(copy).addr();
        let found = tabulations.iter().find(|it| it.is_of(node));
        tabulations.extend(found.map(|it| Tabulation { address, ..it.clone() }));
    }
}
