//! What `status`, the prompt and the welcome need to say about a game of any kind.

use super::page::Page;
use crate::app::session::{AnyGame, GameKind};

/// How a game in play is described.
pub trait Summary {
    fn sentence(&self) -> String;

    /// The text that the prompt shows before `>`.
    fn label(&self) -> String;

    /// What the player can type next.
    fn moves_to_type(&self) -> String;
}

pub fn summary(game: AnyGame<'_>) -> &dyn Summary {
    match game {
        AnyGame::Pig(game) => game,
        AnyGame::Cannon(game) => game,
        AnyGame::Primes(game) => game,
    }
}

pub fn offer_another(page: &mut Page, kind: GameKind) {
    page.tip(format!("`play {}` plays again, and `review` looks back.", kind.word()));
}
