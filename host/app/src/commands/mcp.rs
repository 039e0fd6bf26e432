//! `moondust mcp`: the assistant's tools, on stdio or over HTTP.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result, ensure};
use moondust_presets::{Folders, decode_text, read_limited};
use serde_json::json;

use super::private_file::create_private;
use super::terminal::{print_error_line, print_line};

const DEFAULT_PORT: &str = "7384";
const TOKEN_VARIABLE: &str = "MOONDUST_TOKEN";
const MIN_TOKEN_BYTES: usize = 16;
const MAX_TOKEN_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Serve streamable HTTP instead of stdio, at a port of this computer (by default 7384) or at IP:PORT
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = DEFAULT_PORT, value_parser = address)]
    http: Option<SocketAddr>,
    /// Another host name or address by which clients may call this computer
    #[arg(long, value_name = "HOST", requires = "http")]
    allow_host: Vec<String>,
}

pub fn run(args: Args, json: bool) -> Result<()> {
    let folders = Folders::from_environment()?;
    let output = crate::devices::output(&folders);
    let Some(address) = args.http else { return Ok(moondust_server::serve_stdio(folders, output)?) };

    let (token, token_source) = token(&folders)?;
    let listener = TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    let url = format!("http://{}/mcp", listener.local_addr()?);
    if json {
        print_line!("{}", json!({"url": url, "token_source": token_source}));
    } else {
        print_line!("Serving {url}\nClients send \"Authorization: Bearer TOKEN\", with the token in {token_source}");
    }
    if !address.ip().is_loopback() {
        print_error_line!(
            "Other computers can connect, and nothing is encrypted, the token included. Prefer an SSH tunnel."
        );
    }
    Ok(moondust_server::serve_http(folders, output, listener, &token, &args.allow_host)?)
}

/// Whatever leaves the host out means this computer only.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text).parse();
    let on_loopback = port.map(|port| SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port));
    on_loopback.or_else(|_| text.parse()).map_err(|_| "give a port, such as 7384, or IP:PORT, such as 127.0.0.1:7384")
}

/// The token and where it is. It is made once and kept, so that a client's config outlasts a restart.
fn token(folders: &Folders) -> Result<(String, String)> {
    let (token, source) = match std::env::var(TOKEN_VARIABLE) {
        Ok(token) => (token, TOKEN_VARIABLE.to_owned()),
        Err(_) => {
            let path = folders.data().join("http-token");
            if !path.exists() {
                // Another server that starts at the same moment may be first.
                create_private(&path, &random_token()?).or_else(|e| if path.exists() { Ok(()) } else { Err(e) })?;
            }
            (decode_text(&read_limited(&path, MAX_TOKEN_FILE_BYTES)?), path.display().to_string())
        }
    };
    let token = token.trim();
    let is_sound = token.len() >= MIN_TOKEN_BYTES && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_sound, "the token in {source} must have at least {MIN_TOKEN_BYTES} ASCII characters, and no spaces");
    Ok((token.to_owned(), source))
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).context("the system gave no random numbers for a token")?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn an_address_is_on_loopback_unless_it_names_another() {
        for text in ["7384", ":7384", "localhost:7384", "127.0.0.1:7384"] {
            assert_eq!(address(text).unwrap().to_string(), "127.0.0.1:7384");
        }
        assert_eq!(address("[::1]:80").unwrap().to_string(), "[::1]:80");
        assert!(["", "70000", "studio:80", "127.0.0.1"].iter().all(|text| address(text).is_err()));
    }
}
