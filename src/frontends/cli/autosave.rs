//! Keeps a session in its file. Each statement adds what it changed to the file's journal, and
//! the journal is folded into the document when that is cheap, overdue, or the run ends.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::files;
use super::store::Store;
use crate::app::session::file::{self, Layout};
use crate::app::session::{Bindings, Session};
use crate::base::control::Control;
use crate::base::error::{Error, Result};

/// How often the journal is synced, and a change that was put off is written.
const TICK: Duration = Duration::from_millis(100);
/// How long a save goes on before it heeds a request to stop, so that a small one always ends.
const GRACE: Duration = Duration::from_millis(200);
/// Writing fewer bytes than this takes too little time to be worth putting off.
const SMALL: u64 = 32 << 10;
/// The journal is folded in once it exceeds three times the session's size by this many bytes.
const JOURNAL_ALLOWANCE: u64 = 4 << 20;

/// A handle that the main thread, the timer thread and the signal handler share.
#[derive(Clone)]
pub struct Autosave {
    /// The session's file, with symbolic links followed.
    pub path: PathBuf,
    /// This is None once the session is closed.
    keeper: Arc<Mutex<Option<Keeper>>>,
    control: Control,
    is_leaving: Arc<AtomicBool>,
}

struct Keeper {
    store: Store,
    /// The session as of the last finished statement. It shares its values with the interpreter's.
    session: Session,
    unsaved: Unsaved,
    /// Whether the last save failed. Only a further change or the end tries it again.
    has_failed: bool,
    is_synced: bool,
    last_change: Instant,
    /// The length of the last entry that held the games.
    games_bytes: u64,
    opened: Instant,
    time_saving: Duration,
}

#[derive(Default)]
struct Unsaved {
    everything: bool,
    names: Bindings,
    games: bool,
}

/// How the run leaves the file.
pub enum Closed {
    Saved,
    /// Everything is saved, but the journal could not be folded in.
    Untidy(Error),
    Unsaved,
}

impl Autosave {
    /// Starts to keep `session`, which must be the one that the store was opened with.
    pub fn start(store: Store, session: &mut Session, control: &Control) -> Self {
        session.names.take_changed();
        let path = store.path.clone();
        let keeper = Keeper {
            store,
            session: session.clone(),
            unsaved: Unsaved::default(),
            has_failed: false,
            is_synced: true,
            last_change: Instant::now(),
            games_bytes: 0,
            opened: Instant::now(),
            time_saving: Duration::ZERO,
        };
        let keeper = Arc::new(Mutex::new(Some(keeper)));
        let autosave = Self { path, keeper, control: control.clone(), is_leaving: Arc::default() };
        let timer = autosave.clone();
        // Without the thread, every change is still written before input is awaited.
        let _ = thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(TICK);
                timer.tick();
            }
        });
        autosave
    }

    fn keeper(&self) -> MutexGuard<'_, Option<Keeper>> {
        self.keeper.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Saves what a statement has changed.
    pub fn record(&self, session: &mut Session) -> Result<()> {
        let mut keeper = self.keeper();
        let Some(keeper) = keeper.as_mut() else { return Ok(()) };
        keeper.follow(session)?;
        keeper.has_failed = false;
        if keeper.must_put_off() {
            return Ok(());
        }
        keeper.save(|| self.control.is_cancelled())?;
        if keeper.is_overgrown() {
            // The journal holds everything, so a failure loses nothing.
            let _ = keeper.tidy(|| self.is_hurried());
        }
        Ok(())
    }

    /// Saves what was put off.
    pub fn catch_up(&self) -> Result<()> {
        let mut keeper = self.keeper();
        let keeper = keeper.as_mut().filter(|keeper| !keeper.has_failed);
        keeper.map_or(Ok(()), |keeper| keeper.save(|| self.control.is_cancelled()))
    }

    /// Lends the open store to `save`, if `name` is the session's own file.
    pub fn with_store_at<T>(&self, name: &Path, work: impl FnOnce(&mut Store) -> T) -> Option<T> {
        let is_own = files::resolve(name).is_ok_and(|path| path == self.path);
        self.keeper().as_mut().filter(|_| is_own).map(|keeper| work(&mut keeper.store))
    }

    fn is_hurried(&self) -> bool {
        self.control.is_cancelled() || self.is_leaving.load(Relaxed)
    }

    fn tick(&self) {
        let mut guard = self.keeper();
        let Some(keeper) = guard.as_mut().filter(|keeper| !keeper.has_failed) else { return };
        // This thread cannot report a failure, so the next statement retries and reports it.
        let _ = keeper.save(|| false);
        keeper.has_failed = false;
        let is_small = keeper.session.names.bytes() as u64 + keeper.games_bytes < SMALL;
        if (TICK..3 * TICK).contains(&keeper.last_change.elapsed()) && is_small {
            let _ = keeper.tidy(|| self.is_hurried());
        }
        if !std::mem::replace(&mut keeper.is_synced, true) {
            drop(guard);
            let _ = files::open_to_change(&self.path).and_then(|file| files::sync(&file));
        }
    }

    /// Saves what is unsaved, and folds the journal in unless the user cancels that.
    pub fn close(&self) -> Closed {
        self.finish(&mut self.keeper(), || self.control.is_cancelled())
    }

    /// Closes the session quickly, for a signal. No statement can finish while `leave` runs.
    pub fn close_and(&self, leave: impl FnOnce()) {
        self.is_leaving.store(true, Relaxed);
        let mut keeper = self.keeper();
        // A failure has been reported already, and stderr may be blocked or gone.
        self.finish(&mut keeper, || false);
        leave();
    }

    fn finish(&self, keeper: &mut Option<Keeper>, give_up: impl Fn() -> bool) -> Closed {
        let Some(mut keeper) = keeper.take() else { return Closed::Saved };
        if keeper.save(give_up).is_err() {
            return Closed::Unsaved;
        }
        match keeper.tidy(|| self.is_hurried()) {
            Err(error) if !self.is_hurried() => Closed::Untidy(error),
            _ => Closed::Saved,
        }
    }
}

impl Keeper {
    /// Copies the changes from the interpreter's session, and notes them as unsaved.
    fn follow(&mut self, session: &mut Session) -> Result<()> {
        self.last_change = Instant::now();
        let Some(changed) = session.names.take_changed() else {
            (self.session, self.unsaved.everything) = (session.clone(), true);
            return Ok(());
        };
        self.session.names.set_all(changed.clone())?;
        if self.session.games != session.games {
            (self.session.games, self.unsaved.games) = (session.games.clone(), true);
        }
        self.unsaved.names.variables.extend(changed.variables);
        self.unsaved.names.definitions.extend(changed.definitions);
        Ok(())
    }

    /// The games are saved whole, so saving after each move of a long game takes quadratic time.
    /// Such saves may take half a second in all, plus a fifth of the time that has passed.
    fn must_put_off(&self) -> bool {
        self.unsaved.games
            && self.games_bytes > SMALL
            && self.time_saving > Duration::from_millis(500) + self.opened.elapsed() / 5
    }

    fn is_overgrown(&self) -> bool {
        let session = self.session.names.bytes() as u64 + self.games_bytes;
        self.store.journal_bytes() > JOURNAL_ALLOWANCE + 3 * session
    }

    fn save(&mut self, give_up: impl Fn() -> bool) -> Result<()> {
        let Unsaved { everything, ref names, games } = self.unsaved;
        if !everything && *names == Bindings::default() && !games {
            return Ok(());
        }
        let (start, new_games) = (Instant::now(), games.then_some(&self.session.games));
        let saved = match self.store.layout() {
            Some(Layout::Document | Layout::Journal(_)) if !everything => {
                let write = |out: &mut dyn Write| file::write_change(names, new_games, out);
                self.is_synced = false;
                self.store.append(write, after_grace(give_up)).map(|bytes| {
                    self.games_bytes = if games { bytes } else { self.games_bytes };
                })
            }
            _ => self.rewrite(give_up),
        };
        self.time_saving += start.elapsed();
        self.has_failed = saved.is_err();
        saved.map_err(|error| error.during("the session is not saved"))?;
        self.unsaved = Unsaved::default();
        Ok(())
    }

    /// Folds the journal into the document, if there is one.
    fn tidy(&mut self, give_up: impl Fn() -> bool) -> Result<()> {
        match self.store.layout() {
            Some(Layout::Journal(_) | Layout::Torn) => self.rewrite(give_up),
            _ => Ok(()),
        }
    }

    fn rewrite(&mut self, give_up: impl Fn() -> bool) -> Result<()> {
        self.store.replace(|out| file::write_document(&self.session, out), after_grace(give_up))
    }
}

fn after_grace(give_up: impl Fn() -> bool) -> impl Fn() -> bool {
    let start = Instant::now();
    move || give_up() && start.elapsed() > GRACE
}
