//! The lanes that an expression is evaluated in, and the column of each slot.

use std::cell::RefCell;
use std::rc::Rc;

use super::sequences::constant;
use crate::engine::eval::UNSET;
use crate::lang::column::Column;
use crate::lang::value::Value;

/// A filter or an inner loop makes a child batch. It copies a slot's column from its parent only
/// if the slot is read.
pub struct Batch<'b> {
    pub lanes: usize,
    parent: Parent<'b>,
    columns: RefCell<Vec<(usize, Rc<Column>)>>,
}

enum Parent<'b> {
    /// The batch reads the plain evaluator's slots, which are the same in every lane.
    Frame(&'b [Value]),
    /// The list gives the parent's lane for each lane. With no list, the lanes are the same.
    Batch(&'b Batch<'b>, Option<&'b [u32]>),
}

impl<'b> Batch<'b> {
    pub fn over(frame: &'b [Value], lanes: usize, columns: Vec<(usize, Rc<Column>)>) -> Self {
        Self { lanes, parent: Parent::Frame(frame), columns: columns.into() }
    }

    /// Makes a child batch of these lanes. A lane may come more than once.
    pub fn picked(&'b self, lanes: &'b [u32]) -> Self {
        Self {
            lanes: lanes.len(),
            parent: Parent::Batch(self, Some(lanes)),
            columns: RefCell::default(),
        }
    }

    /// Makes a child batch of some of the lanes, which are distinct and in order.
    pub fn filtered(&'b self, lanes: &'b [u32]) -> Self {
        if lanes.len() == self.lanes { self.child() } else { self.picked(lanes) }
    }

    pub fn child(&'b self) -> Self {
        Self { lanes: self.lanes, parent: Parent::Batch(self, None), columns: RefCell::default() }
    }

    pub fn with(mut self, slot: usize, column: Rc<Column>) -> Self {
        debug_assert_eq!(column.lanes(), self.lanes);
        self.columns.get_mut().push((slot, column));
        self
    }

    pub fn slot(&self, slot: usize) -> Rc<Column> {
        if let Some((_, column)) = self.columns.borrow().iter().find(|(known, _)| *known == slot) {
            return column.clone();
        }
        let column = match self.parent {
            Parent::Frame(frame) => {
                Rc::new(constant(frame.get(slot).unwrap_or(&UNSET), self.lanes))
            }
            Parent::Batch(parent, None) => return parent.slot(slot),
            Parent::Batch(parent, Some(lanes)) => {
                Rc::new(parent.slot(slot).gather(lanes.iter().map(|&lane| lane as usize)))
            }
        };
        self.columns.borrow_mut().push((slot, column.clone()));
        column
    }
}
