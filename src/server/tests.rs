use clap::Parser;
use tower::Service;

use super::*;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    config: Config,
}

/// No real handler is known to panic, so this one stands behind the real layers.
#[tokio::test]
async fn a_panic_costs_one_request() {
    let config = Arguments::parse_from(["serve"]).config;
    let (load, gate) = (load::Load::new(&config), access::Gate::new(&config).unwrap());
    let registry = registry::Registry::new(Store::new("unused"));
    let app = Arc::new(App { registry, load, gate, metrics: Default::default(), config });
    let work = async |axum::extract::State(app): Shared, size: String| {
        let size = size.parse().unwrap();
        load::run(&app, size, move |_| {
            if size % 2 == 1 { panic!("on purpose") } else { Ok(reply::Reply::json(&size)) }
        })
        .await
    };
    let mut router =
        layers(Router::new().route("/", axum::routing::post(work)), &app).with_state(app);
    // More panics than there are lanes, inline and on the blocking threads.
    let large = std::iter::repeat_n((2_000_001, 500), 200);
    for (size, status) in [(1, 500), (2, 200)].into_iter().chain(large).chain([(2_000_000, 200)]) {
        let reply = router
            .call(axum::http::Request::post("/").body(size.to_string()).unwrap())
            .await
            .unwrap();
        assert_eq!(reply.status(), status);
        assert_eq!(reply.headers()["content-type"], "application/json");
    }
}
