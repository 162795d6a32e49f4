//! Opens files, and reads them as text.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::files::Files;
use crate::base::source::{SourceId, Sources, Span};
use std::io::{self, Read};
use std::path::Path;

pub const LARGEST_FILE_MIB: u64 = 64;

/// `named_at` is where the path was written.
pub fn read_source(files: &dyn Files, path: &Path, named_at: Option<Span>, sources: &mut Sources) -> Result<SourceId> {
    read_source_up_to(LARGEST_FILE_MIB, files, path, named_at, sources)
}

pub fn read_source_up_to(
    most_mib: u64,
    files: &dyn Files,
    path: &Path,
    named_at: Option<Span>,
    sources: &mut Sources,
) -> Result<SourceId> {
    let bytes = read_bytes(most_mib, files, path, named_at)?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count() + 1;
        let cause = format!("line {line} is not {} text", encoding.name());
        return Err(unreadable(Code::CannotRead, path, named_at, &cause)
            .help("save it as UTF-8; a spreadsheet calls that \"CSV UTF-8\""));
    }
    Ok(sources.add(name_of(path), text))
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn unreadable(code: Code, path: &Path, named_at: Option<Span>, cause: &str) -> Diagnostic {
    Diagnostic::new(code, format!("cannot read `{}`: {cause}", name_of(path))).at(named_at, "this file")
}

pub fn read_bytes(most_mib: u64, files: &dyn Files, path: &Path, named_at: Option<Span>) -> Result<Vec<u8>> {
    let refuse = |code, cause: &str| unreadable(code, path, named_at, cause);
    let mut bytes = Vec::new();
    match files.open(path).and_then(|file| file.take((most_mib << 20) + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 > most_mib << 20 => {
            Err(refuse(Code::Limit, &format!("it is larger than {most_mib} MiB")))
        }
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(with_neighbour(refuse(Code::CannotRead, "there is no such file"), files, path))
        }
        Err(error) => Err(refuse(Code::CannotRead, &error.kind().to_string())),
    }
}

fn with_neighbour(error: Diagnostic, files: &dyn Files, path: &Path) -> Diagnostic {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let names = files.names_in(folder);
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let near = |wanted: &str| crate::base::diagnostic::nearest(wanted, names.iter().map(String::as_str));
    match near(&wanted).or_else(|| near(&format!("{wanted}.toml"))) {
        Some(name) => error.help(format!("did you mean `{}`?", path.with_file_name(name).display())),
        None => error,
    }
}
