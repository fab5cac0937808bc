//! A maximum-entropy classifier over sparse, named features, fitted by AdaGrad.

use foldhash::HashMap;

pub type Features = Vec<(String, f32)>;

const EPOCHS: usize = 4;
const RATE: f32 = 0.25;
/// A rarer feature would only memorise its words.
const RAREST: usize = 4;

pub struct Classifier {
    classes: usize,
    numbers: HashMap<String, usize>,
    /// For each feature, a weight for each class.
    weights: Vec<f32>,
}

impl Classifier {
    /// An example may be of several classes, which then share its probability.
    pub fn fit(examples: &[(&Features, &[usize])], classes: usize) -> Self {
        let (mut uses, mut numbers) = (HashMap::<&str, usize>::default(), HashMap::default());
        for (name, _) in examples.iter().flat_map(|(features, _)| *features) {
            let uses = uses.entry(name).and_modify(|uses| *uses += 1).or_insert(1);
            if *uses == RAREST.min(examples.len().div_ceil(100)) {
                numbers.insert(name.clone(), numbers.len());
            }
        }
        let mut classifier = Self { classes, weights: vec![0.0; numbers.len() * classes], numbers };
        let mut examples: Vec<_> = examples
            .iter()
            .map(|(features, wanted)| (classifier.number(features), *wanted))
            .collect();
        let (mut squares, mut random) =
            (vec![0.05; classifier.weights.len()], fastrand::Rng::with_seed(1));
        for _ in 0..EPOCHS {
            random.shuffle(&mut examples);
            for (features, wanted) in &examples {
                let mut errors = classifier.probabilities(features);
                wanted.iter().for_each(|&class| errors[class] -= 1.0 / wanted.len() as f32);
                // Most classes are already ruled out, and need no step.
                let errors: Vec<_> = errors
                    .into_iter()
                    .enumerate()
                    .filter(|(_, error)| error.abs() > 0.002)
                    .collect();
                for (&(feature, value), &(class, error)) in features
                    .iter()
                    .flat_map(|feature| errors.iter().map(move |error| (feature, error)))
                {
                    let at = feature * classes + class;
                    squares[at] += (error * value).powi(2);
                    classifier.weights[at] -= RATE * error * value / f32::sqrt(squares[at]);
                }
            }
        }
        classifier
    }

    /// Every class with its probability, likeliest first.
    pub fn predict(&self, features: &Features) -> Vec<(usize, f32)> {
        let mut classes: Vec<_> =
            self.probabilities(&self.number(features)).into_iter().enumerate().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes
    }

    fn number(&self, features: &Features) -> Vec<(usize, f32)> {
        features
            .iter()
            .filter_map(|(name, value)| Some((*self.numbers.get(name)?, *value)))
            .collect()
    }

    fn probabilities(&self, features: &[(usize, f32)]) -> Vec<f32> {
        let mut scores = vec![0.0; self.classes];
        for &(feature, value) in features {
            scores
                .iter_mut()
                .zip(&self.weights[feature * self.classes..])
                .for_each(|(score, weight)| *score += weight * value);
        }
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - best).max(-30.0).exp());
        let sum: f32 = scores.iter().sum();
        scores.into_iter().map(|score| score / sum).collect()
    }
}
