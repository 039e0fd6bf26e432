//! Serving any number of clients over streamable HTTP.

use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, HeaderValue, ORIGIN, WWW_AUTHENTICATE};
use hyper::server::conn::http1;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;

use crate::protocol::Server;
use crate::state::ServerState;

const PATH: &str = "/mcp";
/// Twice the largest song, as JSON escapes its quotes and line ends.
const MAX_REQUEST_BYTES: usize = 8 << 20;
/// A musician may play for hours between two requests, and few clients reconnect by themselves.
const IDLE_CLIENT_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

/// Lets through only requests with the token. The MCP service then checks `Host`, `Origin` and the size.
struct AccessCheck {
    token: String,
    own_origins: Vec<String>,
    mcp: StreamableHttpService<Server, LocalSessionManager>,
}

pub fn serve(session: ServerState, listener: TcpListener, token: &str, other_hosts: &[String]) -> io::Result<()> {
    if token.is_empty() {
        return Err(io::Error::other("the token is empty"));
    }
    // Newer clients have no sessions, so the built-in synth and the playing song belong to the server as a whole.
    // The choice of an instance lasts for a session or, without one, for a request: it must not steer another client.
    let server = Server::new(Arc::new(session.confined()));
    let mut clients = LocalSessionManager::default();
    clients.session_config.keep_alive = Some(IDLE_CLIENT_TIME);
    let checks = checks(listener.local_addr()?, other_hosts);
    let own_origins = checks.allowed_origins.clone();
    let mcp = StreamableHttpService::new(move || Ok(server.for_new_client()), Arc::new(clients), checks);
    let access = Arc::new(AccessCheck { token: token.to_owned(), own_origins, mcp });

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(Arc::clone(&access).converse(stream))),
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
    })
}

/// A web page can make a browser call this computer, but not under one of these hosts without its own `Origin`.
fn checks(address: SocketAddr, other_hosts: &[String]) -> StreamableHttpServerConfig {
    let port = address.port();
    let mut hosts = ["localhost", "127.0.0.1", "[::1]"].map(String::from).to_vec();
    let mut origins: Vec<_> = hosts.iter().map(|host| format!("http://{host}:{port}")).collect();
    if !address.ip().is_unspecified() {
        hosts.push(address.ip().to_string());
        origins.push(format!("http://{address}"));
    }
    StreamableHttpServerConfig::default()
        .with_allowed_hosts(hosts.iter().chain(other_hosts))
        .with_allowed_origins(origins)
        .enforce_origin_validation()
        .with_max_request_body_bytes(MAX_REQUEST_BYTES)
}

impl AccessCheck {
    async fn converse(self: Arc<Self>, stream: tokio::net::TcpStream) {
        let _ = stream.set_nodelay(true);
        let answer = hyper::service::service_fn(move |request| Arc::clone(&self).answer(request));
        // With a timer, a connection that never finishes its headers is closed.
        let served = http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), answer);
        if let Err(error) = served.await {
            tracing::debug!("a connection ended: {error}");
        }
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Infallible> {
        let is_foreign = |origin: &HeaderValue| self.own_origins.iter().all(|own| origin != own);
        let has_token = self.admits(&request);
        // MCP asks for 403 here, with a token or without.
        Ok(if !has_token && request.headers().get(ORIGIN).is_some_and(is_foreign) {
            refusal(StatusCode::FORBIDDEN, "Web pages may not call this server.\n")
        } else if !has_token {
            let mut response = refusal(StatusCode::UNAUTHORIZED, "Send \"Authorization: Bearer TOKEN\".\n");
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            response
        } else if request.uri().path().trim_end_matches('/') != PATH {
            refusal(StatusCode::NOT_FOUND, "The server is at /mcp.\n")
        } else {
            self.mcp.handle(request).await
        })
    }

    fn admits(&self, request: &Request<Incoming>) -> bool {
        let given = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("Bearer") && bool::from(token.trim().as_bytes().ct_eq(self.token.as_bytes()))
        })
    }
}

fn refusal(status: StatusCode, reason: &'static str) -> Response {
    let mut response = Response::new(Full::new(Bytes::from(reason)).boxed());
    *response.status_mut() = status;
    response
}
