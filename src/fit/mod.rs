//! Fits the two networks of the `phrases` method. docs/methods.md says on what, and why so.

mod descent;
mod labels;

use anyhow::Result;

use crate::evaluate::gold::Annotated;
use crate::lexicon::dictionary::Dictionary;
use crate::lexicon::phrases::ranker::Ranker;
use crate::model::Model;
use crate::train::{Options, Progress, Survey};
use descent::{Schedule, descend};
use labels::Candidates;
pub use labels::Judgements;

/// The context network learns from scores that were fitted without its own sentences, as they will
/// be in use.
const FOLDS: usize = 3;
pub const STAGES: usize = FOLDS + 2;

/// Surveys of several sizes and genres keep the ranker from depending on one.
pub fn fit(
    surveys: &[Survey],
    options: &Options,
    gold: &[Annotated],
    dictionaries: &[Dictionary],
    judgements: &Judgements,
    progress: &Progress,
) -> Result<Ranker> {
    let candidates: Vec<_> = surveys
        .iter()
        .map(|survey| Candidates::new(survey, options, dictionaries, judgements))
        .collect();
    let patterns = |sentences: &[&Annotated]| {
        let examples: Vec<_> =
            candidates.iter().flat_map(|candidates| candidates.examples(sentences)).collect();
        descend(&examples, 2, &Schedule { epochs: 40, decay: 0.02 })
    };
    let mut in_context = Vec::new();
    for fold in 0..FOLDS {
        progress.begin("Fitting a fold");
        let (held, rest): (Vec<_>, Vec<_>) =
            gold.iter().enumerate().partition(|(at, _)| at * FOLDS / gold.len() == fold);
        let [held, rest] = [held, rest]
            .map(|part| part.into_iter().map(|(_, sentence)| sentence).collect::<Vec<_>>());
        let ranker = Ranker { patterns: patterns(&rest), context: Default::default() };
        for survey in surveys {
            let contents = survey.clone().contents(options, &ranker);
            let choices = [&[], dictionaries]
                .into_iter()
                .chain(dictionaries.chunks(1).filter(|_| dictionaries.len() > 1));
            for (chosen, weight) in
                choices.zip([1.0, 0.6].into_iter().chain(std::iter::repeat(0.2)))
            {
                let model = Model::new(crate::model::Contents {
                    dictionaries: chosen.into(),
                    ..contents.clone()
                });
                in_context.extend(labels::in_context(&model, &held, judgements, weight));
            }
        }
    }
    progress.begin("Fitting the context network");
    let context = descend(&in_context, 1, &Schedule { epochs: 4, decay: 0.3 });
    progress.begin("Fitting the pattern network");
    Ok(Ranker { patterns: patterns(&gold.iter().collect::<Vec<_>>()), context })
}
