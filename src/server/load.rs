//! Keeps large requests from starving small ones, or from filling the memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::response::Response;
use tokio::sync::Semaphore;

use super::error::{Error, Result};
use super::reply::Reply;
use super::{App, Config};

/// Work on this many bytes takes less time than handing it to another thread.
const SMALL: usize = 16 << 10;
/// A chapter is under this, and must not wait behind whole books.
pub const MEDIUM: usize = 1 << 20;

pub struct Load {
    limit: usize,
    pending: Arc<AtomicUsize>,
    /// The threads for medium requests, and those for large ones.
    lanes: [Arc<Semaphore>; 2],
}

/// Bytes that count as pending until this is dropped.
pub struct Held {
    bytes: usize,
    pending: Arc<AtomicUsize>,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.pending.fetch_sub(self.bytes, Relaxed);
    }
}

impl Load {
    pub fn new(config: &Config) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            limit: config.max_pending,
            pending: Arc::default(),
            lanes: [(); 2].map(|()| Semaphore::new(cores).into()),
        }
    }

    pub fn pending(&self) -> usize {
        self.pending.load(Relaxed)
    }

    /// Makes `held` count `bytes`. Small amounts are bounded by the connections, and not counted.
    pub fn hold(&self, held: &mut Option<Held>, bytes: usize) {
        if bytes > SMALL {
            self.pending.fetch_add(bytes, Relaxed);
            *held = Some(Held { bytes, pending: self.pending.clone() });
        }
    }

    /// Refuses a request of `size` bytes, of which `held` are counted, if others fill the room.
    /// Large requests leave a quarter of it to the medium ones.
    pub fn admit(&self, size: usize, held: usize) -> Result<()> {
        let others = self.pending().saturating_sub(held);
        let room = if size > MEDIUM { self.limit / 4 * 3 } else { self.limit };
        let is_full = size > SMALL && others > 0 && others + size > room;
        if is_full { Err(Error::overloaded("pending bytes", self.limit)) } else { Ok(()) }
    }
}

/// Does `work`, whose cost is that of `size` bytes of text, where it holds nothing else up.
pub async fn run(
    app: &Arc<App>,
    size: usize,
    work: impl FnOnce(&App) -> Result<Reply> + Send + 'static,
) -> Result<Response> {
    let answer = |app: &App| {
        // A reply stays pending until a slow reader has taken it.
        let (reply, mut held) = (work(app)?, None);
        app.load.hold(&mut held, reply.size());
        Ok(reply.send(held))
    };
    if size <= SMALL {
        return answer(app);
    }
    let permit = app.load.lanes[usize::from(size > MEDIUM)].clone().acquire_owned().await;
    // Replies are larger than their requests, and may have filled the room meanwhile.
    if app.load.pending() > 2 * app.load.limit + size {
        return Err(Error::overloaded("pending bytes", app.load.limit));
    }
    let app = app.clone();
    // The work goes on if its client leaves, so the permit goes with it.
    let task = tokio::task::spawn_blocking(move || (answer(&app), permit).0);
    task.await.unwrap_or_else(|_| Err(Error::internal()))
}
