//! Numbered stages with a bar each. Nothing is drawn unless standard error is a terminal.

use std::cell::Cell;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress {
    pub bar: ProgressBar,
    stages: usize,
    begun: Cell<usize>,
}

impl Progress {
    pub fn new(stages: usize) -> Self {
        let style = ProgressStyle::with_template("{msg:32} {wide_bar} {elapsed}")
            .expect("the template is valid");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { bar, stages, begun: 0.into() }
    }

    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), stages: 0, begun: 0.into() }
    }

    pub fn begin(&self, stage: &str) {
        self.close();
        self.begun.set(self.begun.get() + 1);
        self.bar.reset();
        self.bar.unset_length();
        self.bar.set_message(format!("[{}/{}] {stage}", self.begun.get(), self.stages));
    }

    pub fn finish(self) {
        self.close();
        self.bar.finish_and_clear();
    }

    fn close(&self) {
        if self.begun.get() > 0 {
            self.bar.println(format!(
                "{:32} {:.2} s",
                self.bar.message(),
                self.bar.elapsed().as_secs_f64()
            ));
        }
    }
}
