//! The folders in which outputs are being made. They hold users' text, so they go when a run is interrupted.

use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::api::support::progress::{self, Listener};

const SIGNAL_CHECKS: Duration = Duration::from_millis(20);

static FOLDERS: Mutex<Vec<Folder>> = Mutex::new(Vec::new());
static SIGNALS: LazyLock<Signals> = LazyLock::new(Signals::take_over);

struct Folder {
    path: PathBuf,
    /// The program that asked for the output, and may cancel it.
    listener: Option<Arc<dyn Listener>>,
}

struct Signals {
    /// While nothing is unfinished, a signal ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The one that came, or 0.
    received: Arc<AtomicUsize>,
}

impl Signals {
    fn take_over() -> Self {
        let signals = Self { is_idle: Arc::new(true.into()), received: Arc::default() };
        for signal in deadly_signals() {
            let _ = flag::register_conditional_default(signal, signals.is_idle.clone());
            let _ = flag::register_usize(signal, signals.received.clone(), signal as usize);
        }
        signals
    }
}

/// Less those that are ignored, as under `nohup`, or that Python handles.
#[cfg(target_os = "linux")]
fn deadly_signals() -> Vec<c_int> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let masks = status.lines().filter_map(|line| line.strip_prefix("SigIgn:").or(line.strip_prefix("SigCgt:")));
    let taken = masks.filter_map(|mask| u64::from_str_radix(mask.trim(), 16).ok()).fold(0, |all, mask| all | mask);
    [SIGINT, SIGTERM, signal_hook::consts::SIGHUP]
        .into_iter()
        .filter(|signal| taken & (1 << (signal - 1)) == 0)
        .collect()
}

/// Within another program, signals are that program's.
#[cfg(not(target_os = "linux"))]
fn deadly_signals() -> Vec<c_int> {
    if progress::listener().is_some() { Vec::new() } else { vec![SIGINT, SIGTERM] }
}

/// The list. If a signal has come, this removes the folders and ends the process as the signal would have.
fn folders() -> MutexGuard<'static, Vec<Folder>> {
    let folders = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    let signal = SIGNALS.received.load(Ordering::SeqCst) as c_int;
    if signal != 0 {
        for folder in folders.iter() {
            let _ = fs::remove_dir_all(&folder.path);
        }
        let _ = low_level::emulate_default_handler(signal);
        process::exit(128 + signal);
    }
    folders
}

fn is_cancelled(listener: Option<&Arc<dyn Listener>>) -> bool {
    listener.is_some_and(|listener| listener.carry_on().is_err())
}

fn folders_unless_cancelled() -> io::Result<MutexGuard<'static, Vec<Folder>>> {
    let folders = folders();
    if is_cancelled(progress::listener().as_ref()) { Err(io::Error::other("cancelled")) } else { Ok(folders) }
}

/// Runs a step that an interruption must not come between, unless one has come already.
pub fn whole_step<T>(step: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let _folders = folders_unless_cancelled()?;
    step()
}

/// Lists the folder that `make` makes, until it is [removed](remove).
pub fn add(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<PathBuf> {
    let mut folders = folders_unless_cancelled()?;
    if SIGNALS.is_idle.swap(false, Ordering::SeqCst) {
        thread::spawn(watch);
    }
    let path = make()?;
    folders.push(Folder { path: path.clone(), listener: progress::listener() });
    Ok(path)
}

/// The thread that writes may be waiting for input, and so not look for a signal itself.
fn watch() {
    loop {
        thread::sleep(SIGNAL_CHECKS);
        let listed = folders();
        if listed.is_empty() {
            SIGNALS.is_idle.store(true, Ordering::SeqCst);
            drop(listed);
            // A signal may have come just before.
            return drop(folders());
        }
    }
}

pub fn remove(path: &Path) {
    remove_where(|folder| folder.path == path);
}

/// For a program that has cancelled a call, and may exit before that call's thread notices.
pub fn remove_cancelled() {
    remove_where(|folder| is_cancelled(folder.listener.as_ref()));
}

fn remove_where(is_over: impl Fn(&Folder) -> bool) {
    let mut folders = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    for folder in folders.extract_if(.., |folder| is_over(folder)) {
        let _ = fs::remove_dir_all(folder.path);
    }
}
