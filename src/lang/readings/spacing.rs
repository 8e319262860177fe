//! Arithmetic whose spaces group it one way while precedence groups it another.

use super::{Ambiguity, Checker};
use crate::base::error::{Span, clip};
use crate::lang::syntax::tree::Expr;
use crate::lang::syntax::{Binding, Link};
use crate::lang::value::Operator::{self, Add, Divide, Multiply, Power};

/// Operands that are joined by operators with no space around them, such as `p*q`.
struct Cluster {
    span: Span,
    /// The precedence of its loosest operator.
    binding: Binding,
    /// Whether it has a `//` or a `%`.
    rounds: bool,
}

impl Cluster {
    /// Whether the operator before the cluster takes only a part of it, and that changes the value.
    fn is_split_by_left(&self, operator: Operator) -> bool {
        let is_associative =
            matches!(operator, Add | Power) || operator == Multiply && !self.rounds;
        let binding = Binding::of(operator);
        binding > self.binding || binding == self.binding && !is_associative
    }

    /// Whether the operator after the cluster takes only a part of it.
    fn is_split_by_right(&self, operator: Operator) -> bool {
        Binding::of(operator) > self.binding || operator == Power
    }
}

impl Checker<'_> {
    /// Detects spacing that contradicts precedence, as in `65^17 % p*q`, `a / 2*b` or `a+b % m`.
    pub fn misleading_spaces(&self, arithmetic: &Expr) -> Option<Ambiguity> {
        let mut links = arithmetic.links().peekable();
        let mut left: Option<Link> = None;
        while links.peek().is_some() {
            let mut cluster: Option<Cluster> = None;
            while let Some(link) = links.next_if(|link| link.is_tight(self.text)) {
                let binding = Binding::of(link.operator);
                let span = link.left.last_operand().span;
                let cluster = cluster.get_or_insert(Cluster { span, binding, rounds: false });
                cluster.span = cluster.span.to(link.right.first_operand().span);
                cluster.binding = cluster.binding.min(binding);
                cluster.rounds |=
                    binding == Binding::Product && ![Multiply, Divide].contains(&link.operator);
            }
            let right = links.next();
            if let Some(cluster) = cluster {
                let mut splitters =
                    (left.iter().filter(|it| cluster.is_split_by_left(it.operator)))
                        .chain(right.iter().filter(|it| cluster.is_split_by_right(it.operator)));
                if let Some(link) = splitters.find(|it| self.is_wanted(it.sign(self.text))) {
                    return Some(self.two_groupings(cluster.span, link));
                }
            }
            left = right;
        }
        None
    }

    fn two_groupings(&self, cluster: Span, link: &Link) -> Ambiguity {
        let group = link.chain.first.span.to(link.right.span);
        let (start, end) = (cluster.start().min(group.start()), cluster.end().max(group.end()));
        let around = |inner: Span| (&self.text[start..inner.start()], &self.text[inner.end()..end]);
        let (before, after) = around(cluster);
        let by_spaces = format!("{before}({}){after}", cluster.of(self.text));

        // The operators that touch the new parentheses get spaces, so that nothing is left in doubt.
        let (before, after) = around(group);
        let width = |is_double: bool| 1 + usize::from(is_double);
        let mut by_precedence = format!("({})", group.of(self.text));
        if !before.is_empty() {
            let width = width(before.ends_with("//") || before.ends_with("**"));
            let (operand, sign) = before.split_at(before.len() - width);
            by_precedence = format!("{operand} {sign} {by_precedence}");
        }
        if !after.is_empty() {
            let (sign, operand) =
                after.split_at(width(after.starts_with("//") || after.starts_with("**")));
            by_precedence = format!("{by_precedence} {sign} {operand}");
        }
        let mark = link.sign(self.text);
        let (cluster, sign) = (clip(cluster.of(self.text)), mark.of(self.text));
        Ambiguity {
            message: format!(
                "the spacing keeps `{cluster}` together, but this `{sign}` takes only a part of it"
            ),
            mark,
            replaced: Span::new(start, end),
            spellings: vec![by_spaces, by_precedence],
        }
    }
}
