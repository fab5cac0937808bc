#[derive(clap::Args)]
pub struct Config {}
pub fn run(_: crate::Store, _: Config) -> anyhow::Result<()> {
    Ok(())
}
