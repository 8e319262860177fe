//! Finds the costly parts of a loop's body that have the same value in every pass.

use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Kind, Node, Program};

/// The evaluator searches the invariants at each node, so a loop keeps at most this many.
const MAX_INVARIANTS: usize = 12;
const MAX_DEFINITIONS: usize = 32;

pub struct Invariant<'n> {
    pub node: &'n Node,
    /// Whether it lies in a definition that the loop calls. It then reads no variable at all.
    pub is_closed: bool,
}

struct Finder<'n> {
    program: &'n Program<'n>,
    /// The slots in scope that change as the loop runs, from the outermost to the innermost.
    varying: Vec<usize>,
    found: Vec<&'n Node>,
    called: Vec<u32>,
}

fn is_costly(kind: &Kind) -> bool {
    match kind {
        Kind::Fold(_, operand) => !matches!(operand.kind, Kind::List(_)),
        Kind::Call(..) | Kind::Apply(_) | Kind::Sort(_) | Kind::Tally(_) | Kind::Undigits(_) => {
            true
        }
        Kind::Chain(_) => kind.may_grow_large(),
        _ => false,
    }
}

/// Whether the exact value may be too long to keep in place of its remainders. A sum is taken to be
/// about as long as its items.
pub fn may_be_long(node: &Node) -> bool {
    node.contains(&|kind| kind.may_grow_large() && !matches!(kind, Kind::Fold(Fold::Sum, _)))
}

impl<'n> Finder<'n> {
    /// Returns the least position in `varying` of a slot that the node reads. An effect counts as
    /// reading the first.
    fn visit(&mut self, node: &'n Node) -> usize {
        let before = self.found.len();
        let mut reads = match &node.kind {
            Kind::Slot(slot) => self.varying.iter().position(|it| it == slot).unwrap_or(usize::MAX),
            Kind::Special(_) => return 0,
            Kind::Comprehension(code) => self.body(&code.clauses, &code.item),
            kind => {
                kind.operands().into_iter().map(|it| self.visit(it)).min().unwrap_or(usize::MAX)
            }
        };
        if self.program.has_own_effect(&node.kind) {
            reads = 0;
        }
        // A remainder is taken whole, since its dividend alone may be too large.
        let wraps_one = matches!(node.kind, Kind::Modulo(_)) && self.found.len() > before;
        if reads >= self.varying.len() && (wraps_one || is_costly(&node.kind)) {
            self.found.truncate(before);
            self.found.push(node);
        } else if let Kind::Call(function, _) = node.kind
            && self.called.len() < MAX_DEFINITIONS
            && !self.called.contains(&function)
        {
            self.called.push(function);
        }
        reads
    }

    fn body(&mut self, clauses: &'n [Clause], item: &'n Node) -> usize {
        let (outside, mut reads) = (self.varying.len(), usize::MAX);
        for clause in clauses {
            reads = reads.min(self.visit(clause.node()));
            self.varying.extend(clause.slot());
        }
        reads = reads.min(self.visit(item));
        self.varying.truncate(outside);
        reads
    }
}

/// The largest costly nodes that have no effect, and read nothing that the loop over `slot` changes.
pub fn invariants<'n>(
    program: &'n Program<'n>,
    slot: usize,
    clauses: &'n [Clause],
    item: &'n Node,
) -> Vec<Invariant<'n>> {
    let mut finder = Finder { program, varying: vec![slot], found: Vec::new(), called: Vec::new() };
    finder.body(clauses, item);
    let (in_body, mut done) = (finder.found.len(), 0);
    while let Some(&function) = finder.called.get(done) {
        let function = &program.functions[function as usize];
        finder.varying = (0..function.definition.parameters.len()).chain([usize::MAX]).collect();
        finder.visit(&function.body);
        done += 1;
    }
    let found = finder.found.into_iter().enumerate().take(MAX_INVARIANTS);
    found.map(|(index, node)| Invariant { node, is_closed: index >= in_body }).collect()
}
