//! Answers a line that is not JSON with JSON-RPC's parse error. rmcp drops it, and its sender would wait for ever.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer};
use serde::de::IgnoredAny;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;

/// A peer that answers each error with another bad line must not keep the two of us busy for ever.
const MOST_ANSWERS_IN_A_ROW: usize = 8;

pub struct CheckedTransport<R: AsyncRead + Unpin, W: AsyncWrite> {
    inner: AsyncRwTransport<RoleServer, LineChecker<R>, W>,
    faults: mpsc::Receiver<serde_json::Error>,
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> CheckedTransport<R, W> {
    pub fn new(input: R, output: W) -> Self {
        let (sender, faults) = mpsc::channel(MOST_ANSWERS_IN_A_ROW);
        let input = LineChecker { input, line: Vec::new(), faults_in_a_row: 0, faults: sender };
        Self { inner: AsyncRwTransport::new(input, output), faults }
    }
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer>
    for CheckedTransport<R, W>
{
    type Error = io::Error;

    fn send(&mut self, message: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let fault = tokio::select! {
                biased;
                Some(fault) = self.faults.recv() => fault,
                message = self.inner.receive() => return message,
            };
            let error = ErrorData::parse_error(format!("That line is not JSON: {fault}."), None);
            // As a task, so that it is sent whole even if this future is dropped.
            _ = tokio::spawn(self.inner.send(TxJsonRpcMessage::<RoleServer>::error(error, None))).await;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

/// Passes its input on unchanged, and reports the lines that are not JSON.
struct LineChecker<R> {
    input: R,
    line: Vec<u8>,
    faults_in_a_row: usize,
    faults: mpsc::Sender<serde_json::Error>,
}

impl<R> LineChecker<R> {
    fn check_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        // rmcp allows a byte order mark and empty lines, and itself answers a line that is too long.
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if text.is_empty() || line.len() > DEFAULT_MAX_LINE_LENGTH {
            return;
        }
        match serde_json::from_slice::<IgnoredAny>(text) {
            Ok(_) => self.faults_in_a_row = 0,
            Err(fault) if self.faults_in_a_row < MOST_ANSWERS_IN_A_ROW => {
                self.faults_in_a_row += 1;
                _ = self.faults.try_send(fault);
            }
            Err(_) => {}
        }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for LineChecker<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.input).poll_read(context, buffer))?;
        for piece in buffer.filled()[start..].split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() <= DEFAULT_MAX_LINE_LENGTH {
                self.line.extend(piece);
            }
            if piece.ends_with(b"\n") {
                self.check_line();
            }
        }
        Poll::Ready(Ok(()))
    }
}
