//! What MiniZinc needs in order to use `solve`: a solver configuration, and a library that keeps the supported global
//! constraints from being decomposed.

use include_dir::{Dir, include_dir};
use serde_json::json;
use std::path::{Path, PathBuf};

static LIBRARY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/read/flatzinc/mznlib");
const FOLDER: &str = "solve";

/// Each file, by its path from the folder that MiniZinc looks in.
pub fn files(executable: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let configuration = json!({
        "id": "org.puzzle-solve.solve",
        "name": "solve",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [executable.to_string_lossy(), "flatzinc"],
        "mznlib": FOLDER,
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-s", "-v", "-p", "-r", "-t"],
        "needsSolns2Out": true,
    });
    let library = LIBRARY.files().map(|file| (Path::new(FOLDER).join(file.path()), file.contents().to_vec()));
    library.chain([("solve.msc".into(), format!("{configuration:#}\n").into())]).collect()
}
