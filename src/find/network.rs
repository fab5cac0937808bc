//! A small neural network with one hidden layer, whose inputs have names.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::language::{CLASSES, Class};

pub const HIDDEN: usize = 32;
pub type Layer = [f32; HIDDEN];

/// Numbers that describe something to a network.
pub trait Features: Pod {
    fn names(prefix: &str) -> Vec<String>;

    #[inline]
    fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}

/// Declares a struct of features. Each is stored under its field's name.
macro_rules! features {
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$note])* pub $field: $kind,)* }

        impl $crate::find::network::Features for $name {
            fn names(prefix: &str) -> Vec<String> {
                let dot = if prefix.is_empty() { "" } else { "." };
                [$(<$kind as $crate::find::network::Features>::names(&format!("{prefix}{dot}{}", stringify!($field)))),*].concat()
            }
        }
    };
}
pub(crate) use features;

impl Features for f32 {
    fn names(prefix: &str) -> Vec<String> {
        vec![prefix.into()]
    }
}

/// A number for each word class.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct ByClass([f32; CLASSES]);

impl ByClass {
    /// It counts each class once.
    #[inline]
    pub fn mark(&mut self, class: Class) {
        self.0[class as usize] = 1.0;
    }
}

impl Features for ByClass {
    fn names(prefix: &str) -> Vec<String> {
        Class::ALL.iter().map(|class| format!("{prefix}.{class:?}").to_lowercase()).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Network {
    /// A row of weights for each input, and then the hidden units' biases.
    pub inputs: Vec<Layer>,
    /// For each output, its weights and its bias.
    pub outputs: Vec<(Layer, f32)>,
}

/// A network as its file has it.
#[derive(Serialize, Deserialize)]
pub struct Weights {
    pub inputs: BTreeMap<String, Layer>,
    biases: Layer,
    outputs: Vec<(Layer, f32)>,
}

impl Network {
    /// A feature that is newer than the weights counts for nothing until they are fitted again.
    pub fn parse<F: Features>(json: &str) -> Self {
        let Weights { inputs, biases, outputs } =
            serde_json::from_str(json).expect("a test parses the weights");
        let rows =
            F::names("").into_iter().map(|name| inputs.get(&name).copied().unwrap_or_default());
        Self { inputs: rows.chain([biases]).collect(), outputs }
    }

    pub fn into_weights<F: Features>(mut self) -> Weights {
        let biases = self.inputs.pop().unwrap_or_default();
        Weights {
            inputs: F::names("").into_iter().zip(self.inputs).collect(),
            biases,
            outputs: self.outputs,
        }
    }

    /// Most features are 0, and cost next to nothing.
    #[inline]
    pub fn hidden(&self, features: &[f32]) -> Layer {
        let lanes = |row: &Layer| bytemuck::cast::<Layer, [f32x8; HIDDEN / 8]>(*row);
        let mut sums = lanes(&self.inputs[self.inputs.len() - 1]);
        for (features, rows) in features.chunks(64).zip(self.inputs.chunks(64)) {
            let (eights, rest) = features.as_chunks::<8>();
            let mut active =
                rest.iter().rfold(0, |bits, &feature| bits << 1 | u64::from(feature != 0.0));
            active = eights.iter().rfold(active, |bits, &eight| {
                bits << 8 | u64::from(f32x8::new(eight).simd_ne(f32x8::ZERO).to_bitmask())
            });
            while active != 0 {
                let at = active.trailing_zeros() as usize;
                let (row, feature) = (lanes(&rows[at]), f32x8::splat(features[at]));
                sums = std::array::from_fn(|lane| sums[lane] + row[lane] * feature);
                active &= active - 1;
            }
        }
        bytemuck::cast(sums.map(|sum| sum.fast_max(f32x8::ZERO)))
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
