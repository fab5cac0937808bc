//! Gradient descent for a `Network`: AdamW on the logistic loss, the same on every run.

use crate::find::network::{HIDDEN, Layer, Network};
use crate::model::sigmoid;

const BATCH: usize = 128;
const RATE: f32 = 0.006;

pub struct Example {
    pub features: Vec<f32>,
    /// For each output, the probability wanted and its weight.
    pub targets: [(f32, f32); 2],
}

pub struct Schedule {
    pub epochs: usize,
    pub decay: f32,
}

fn weights(network: &mut Network) -> impl Iterator<Item = &mut f32> {
    let outputs =
        network.outputs.iter_mut().flat_map(|(weights, bias)| weights.iter_mut().chain([bias]));
    network.inputs.iter_mut().flatten().chain(outputs)
}

pub fn descend(examples: &[Example], outputs: usize, schedule: &Schedule) -> Network {
    let (inputs, mut random) = (examples[0].features.len(), fastrand::Rng::with_seed(1));
    let mean_of = |value: &dyn Fn(&Example) -> f32| {
        (examples.iter().map(|example| f64::from(value(example))).sum::<f64>()
            / examples.len() as f64) as f32
    };
    let means: Vec<_> =
        (0..inputs).map(|input| mean_of(&|example| example.features[input])).collect();
    let spread = |input: usize| {
        mean_of(&|example| (example.features[input] - means[input]).powi(2)).sqrt().max(0.3)
    };
    let scales: Vec<_> = (0..inputs).map(|input| 1.0 / spread(input)).collect();

    let zero = Network {
        inputs: vec![[0.0; HIDDEN]; inputs + 1],
        outputs: vec![([0.0; HIDDEN], 0.0); outputs],
    };
    let (mut network, mut moments) =
        (zero.clone(), vec![(0.0, 0.0f32); weights(&mut zero.clone()).count()]);
    weights(&mut network).for_each(|weight| *weight = (random.f32() - 0.5) * 0.3);
    network.outputs.iter_mut().for_each(|(_, bias)| *bias = -2.0);
    let (mut order, mut features): (Vec<_>, _) = (examples.iter().collect(), vec![0.0; inputs]);
    let (steps, mut step) = (schedule.epochs * examples.len().div_ceil(BATCH), 0);
    for _ in 0..schedule.epochs {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut gradient = zero.clone();
            for example in batch {
                (0..inputs).for_each(|input| {
                    features[input] = (example.features[input] - means[input]) * scales[input]
                });
                add_gradient(&network, &features, &example.targets, &mut gradient);
            }
            step += 1;
            let rate = RATE * (step as f32 / 100.0).min(1.0) * (1.0 - step as f32 / steps as f32);
            let unbias = 1.0 - 0.999f32.powi(step);
            for ((weight, slope), (mean, square)) in
                weights(&mut network).zip(weights(&mut gradient)).zip(&mut moments)
            {
                *mean += 0.1 * (*slope - *mean);
                *square += 0.001 * (*slope * *slope - *square);
                *weight -=
                    rate * (*mean / ((*square / unbias).sqrt() + 1e-6) + schedule.decay * *weight);
                // Subnormal numbers would slow every later step.
                [weight, mean, square]
                    .into_iter()
                    .filter(|value| value.abs() < 1e-12)
                    .for_each(|value| *value = 0.0);
            }
        }
    }
    // The standardisation goes into the weights, so that raw features can be used.
    for input in 0..inputs {
        for unit in 0..HIDDEN {
            network.inputs[input][unit] *= scales[input];
            network.inputs[inputs][unit] -= network.inputs[input][unit] * means[input];
        }
    }
    weights(&mut network).for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    network
}

fn add_gradient(
    network: &Network,
    features: &[f32],
    targets: &[(f32, f32)],
    gradient: &mut Network,
) {
    let (hidden, mut blame): (_, Layer) = (network.hidden(features), [0.0; HIDDEN]);
    for (output, ((slopes, bias), (target, weight))) in
        gradient.outputs.iter_mut().zip(targets).enumerate()
    {
        let error = weight * (sigmoid(network.logit(&hidden, output)) - target);
        *bias += error;
        for unit in 0..HIDDEN {
            slopes[unit] += error * hidden[unit];
            blame[unit] += error * network.outputs[output].0[unit] * f32::from(hidden[unit] > 0.0);
        }
    }
    for (slopes, feature) in gradient.inputs.iter_mut().zip(features.iter().chain(&[1.0])) {
        (0..HIDDEN).for_each(|unit| slopes[unit] += blame[unit] * feature);
    }
}
