//! Remembers what a judge has worked out, so that a class costs little more than one student.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Arc<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    /// No lock is held while `work` runs: it may use the thread pool, whose threads may be waiting here.
    /// Two threads may therefore do the same work once.
    pub(crate) fn get(&self, key: K, work: impl FnOnce() -> V) -> Arc<V> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known().get(&key) {
            return Arc::clone(value);
        }
        let value = Arc::new(work());
        Arc::clone(known().entry(key).or_insert(value))
    }
}
