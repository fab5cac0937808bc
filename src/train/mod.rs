pub mod reading;
pub mod shards;
