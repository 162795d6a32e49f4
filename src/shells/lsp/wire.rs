//! The base protocol: JSON-RPC messages, each after a header that gives its length.

use gen_lsp_types::ErrorCodes;
use gen_lsp_types::json_rpc::{Error, Id, RequestObject, ResponseObject};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::io::{self, BufRead, Read, Write};

pub fn error(code: impl Into<i32>, message: impl ToString) -> Error {
    Error { code: ErrorCodes::from(code.into()), message: message.to_string(), data: None }
}

/// The next body, or `None` once the input ends. A header that gives no length has an empty body.
pub fn read(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // Search within the line, because the unread rest of a faulty message has no line end and so precedes the next
        // header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().unwrap_or(0);
        } else if line.trim().is_empty() {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}

/// A request or a notification, or else the response that refuses the body.
pub fn parse(body: &[u8]) -> Result<RequestObject, Box<ResponseObject>> {
    let refusal = |id, code, cause| Box::new(ResponseObject::from_error(id, error(code, cause)));
    let json: Json = serde_json::from_slice(body).map_err(|cause| refusal(Id::Null, ErrorCodes::ParseError, cause))?;
    RequestObject::deserialize(&json)
        .map_err(|cause| refusal(Id::deserialize(&json["id"]).unwrap_or(Id::Null), ErrorCodes::InvalidRequest, cause))
}

pub fn write(output: &mut dyn Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_string(message)?;
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
