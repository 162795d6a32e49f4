//! A last line that tells whether a file is still as `solve` wrote it.

use super::hex;
use sha2::{Digest, Sha256};

/// The start of the seal, which is valid both as a TOML comment and as the comment of a zip archive.
const LEAD: &str = "# solve writes over this file only while the rest has the digest ";
const DIGEST_BYTES: usize = 8;
const LENGTH: usize = LEAD.len() + 2 * DIGEST_BYTES + "\n".len();

fn seal_of(body: &[u8]) -> String {
    format!("{LEAD}{}\n", hex(Sha256::digest(body).into_iter().take(DIGEST_BYTES)))
}

pub fn is_intact(file: &[u8]) -> bool {
    let (body, seal) = file.split_at(file.len().saturating_sub(LENGTH));
    seal == seal_of(body).as_bytes()
}

/// Seals a puzzle file. Any seal that it inherited from its source is removed first.
pub fn puzzle(text: &str) -> String {
    let kept: String = text.split_inclusive('\n').filter(|line| !line.starts_with(LEAD)).collect();
    let body = format!("{}\n\n", kept.trim_end());
    let seal = seal_of(body.as_bytes());
    body + &seal
}

/// Seals a workbook, in the zip comment. The archive must have no comment yet, so that its last two bytes are the
/// comment's length.
pub fn workbook(mut archive: Vec<u8>) -> Vec<u8> {
    archive.truncate(archive.len() - 2);
    archive.extend((LENGTH as u16).to_le_bytes());
    archive.extend(seal_of(&archive).bytes());
    archive
}
