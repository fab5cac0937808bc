//! A small neural network with one hidden layer.

use serde::{Deserialize, Serialize};

pub const HIDDEN: usize = 32;
pub type Layer = [f32; HIDDEN];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Network {
    /// A row of weights for each input, and then the hidden units' biases.
    pub inputs: Vec<Layer>,
    /// For each output, its weights and its bias.
    pub outputs: Vec<(Layer, f32)>,
}

impl Network {
    /// Features left off the end count as 0.
    #[inline]
    pub fn hidden(&self, features: &[f32]) -> Layer {
        let mut sums = self.inputs[self.inputs.len() - 1];
        for (weights, &feature) in self.inputs.iter().zip(features) {
            for unit in 0..HIDDEN {
                sums[unit] += weights[unit] * feature;
            }
        }
        sums.map(|sum| sum.max(0.0))
    }

    #[inline]
    pub fn logit(&self, hidden: &Layer, output: usize) -> f32 {
        let (weights, bias) = &self.outputs[output];
        let mut lanes = [0.0; 8];
        for unit in 0..HIDDEN {
            lanes[unit % 8] += weights[unit] * hidden[unit];
        }
        bias + lanes.iter().sum::<f32>()
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
