//! Workbooks: finding the sheet that is meant, and refusing what cannot be read.

mod cells;
mod markup;

use super::files::{LARGEST_FILE_MIB, read_bytes, unreadable};
use super::sheet::{MOST_CELLS, Merge, Row, Saved, Sheet};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted, listed};
use crate::base::files::Files;
use crate::base::source::{Sources, Span};
use calamine::{
    Dimensions, Error, Ods, OdsError, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, Xlsx, XlsxError,
};
use cells::Cell;
use markup::Markup;
use std::io::Cursor;
use std::path::{Path, PathBuf};

const ENDINGS: [&str; 4] = [".xlsx", ".xlsm", ".xls", ".ods"];
/// The XML takes some 50 bytes a cell, so this leaves room for the largest sheet that is allowed.
const LARGEST_UNPACKED_MIB: u128 = 512;

type Workbook<'b> = Sheets<Cursor<&'b [u8]>>;

struct FilledSheet {
    name: String,
    is_hidden: bool,
    cells: Vec<Cell>,
    markup: Markup,
}

/// The path of a workbook, with an optional sheet: `ward.xlsx`, or `ward.xlsx#Leave`.
pub struct Address {
    pub path: PathBuf,
    ending: &'static str,
    sheet: Option<String>,
    named_at: Option<Span>,
}

impl Address {
    /// `None` unless the path has the extension of a workbook.
    pub fn of(path: &Path, named_at: Option<Span>) -> Option<Address> {
        let written = path.to_str()?;
        let hashes = written.match_indices('#').map(|(at, _)| at).filter(|at| !written[*at..].contains('/'));
        hashes.chain([written.len()]).find_map(|end| {
            let ending = ENDINGS.into_iter().find(|ending| written[..end].to_ascii_lowercase().ends_with(ending))?;
            let sheet = written.get(end + 1..).map(Into::into);
            Some(Address { path: written[..end].into(), ending, sheet, named_at })
        })
    }

    /// The sheet that is named, or else the only one that is shown and holds data.
    pub fn read_sheet(&self, files: &dyn Files, sources: &mut Sources, notes: &mut Vec<Diagnostic>) -> Result<Sheet> {
        let mut sheets = self.filled_sheets(files)?;
        if sheets.iter().any(|sheet| !sheet.is_hidden) {
            sheets.retain(|sheet| !sheet.is_hidden);
        }
        let [FilledSheet { name, cells, markup, .. }] = <[_; 1]>::try_from(sheets).map_err(|sheets| {
            let names = listed(sheets.iter().map(|sheet| format!("`{}`", sheet.name)));
            let file = self.path.file_name().unwrap_or_default().display();
            let error = self.refuse(Code::CannotRead, &format!("it has the sheets {names}"));
            error.help(format!("say which is meant: `{file}#{}`", sheets[0].name))
        })?;
        let rows = cells::rows(&self.path, name, cells, sources);
        notes.extend(hidden_rows(&rows, &markup));
        Ok(Sheet { rows, saved: Saved::InWorkbook, merges: markup.merges })
    }

    /// The rows of the named sheet, or else of all sheets in turn. Fails on any flawed cell.
    pub fn read_rows(&self, files: &dyn Files, sources: &mut Sources) -> Result<Vec<Row>> {
        let sheets = self.filled_sheets(files)?.into_iter();
        let rows = sheets.flat_map(|sheet| cells::rows(&self.path, sheet.name, sheet.cells, sources));
        rows.map(|row| row.check_flaws().map(|()| row)).collect()
    }

    /// The named sheet, or else all sheets, leaving out empty ones. Fails if none is left.
    fn filled_sheets(&self, files: &dyn Files) -> Result<Vec<FilledSheet>> {
        let bytes = read_bytes(LARGEST_FILE_MIB, files, &self.path, self.named_at)?;
        let mut workbook = self.open(&bytes)?;
        let mut sheets = Vec::new();
        let mut room = MOST_CELLS;
        for (name, is_hidden) in self.sheet_names(&workbook)? {
            let markup = markup_of(&mut workbook, &bytes, &name).map_err(|error| self.damaged(&error))?;
            let cells = cells::read(&mut workbook, &name, &markup, room);
            let cells = cells.map_err(|error| self.damaged(&error))?;
            room = room.checked_sub(cells::area(&cells)).ok_or_else(|| self.too_many_cells())?;
            if !cells.is_empty() {
                sheets.push(FilledSheet { name, is_hidden, cells, markup });
            }
        }
        if sheets.is_empty() {
            let what = if self.sheet.is_some() { "that sheet" } else { "it" };
            return Err(self.refuse(Code::BadData, &format!("{what} is empty")));
        }
        Ok(sheets)
    }

    fn open<'b>(&self, bytes: &'b [u8]) -> Result<Workbook<'b>> {
        let bytes = Cursor::new(bytes);
        let unpacked = zip::ZipArchive::new(bytes.clone()).ok().and_then(|zip| zip.decompressed_size());
        if unpacked.is_some_and(|size| size > LARGEST_UNPACKED_MIB << 20) {
            return Err(self.refuse(Code::Limit, &format!("unpacked, it is larger than {LARGEST_UNPACKED_MIB} MiB")));
        }
        let workbook = match self.ending {
            ".xlsx" | ".xlsm" => Xlsx::new(bytes).map(Sheets::Xlsx).map_err(Error::Xlsx),
            ".xls" => Xls::new(bytes).map(Sheets::Xls).map_err(Error::Xls),
            _ => Ods::new(bytes).map(Sheets::Ods).map_err(Error::Ods),
        };
        workbook.map_err(|error| self.damaged(&error))
    }

    /// The named sheet, or else all worksheets, each with whether it is hidden. As in a spreadsheet, the name's letter
    /// case is ignored.
    fn sheet_names(&self, workbook: &Workbook<'_>) -> Result<Vec<(String, bool)>> {
        let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets = Vec::from_iter(sheets.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)));
        let Some(wanted) = &self.sheet else { return Ok(sheets) };
        if let Some(sheet) = sheets.iter().find(|(name, _)| name.trim().to_lowercase() == wanted.trim().to_lowercase())
        {
            return Ok(vec![sheet.clone()]);
        }
        let names = Vec::from_iter(sheets.iter().map(|(name, _)| name));
        Err(self.refuse(Code::CannotRead, &format!("it has no sheet `{wanted}`")).suggest(wanted, &names, "sheets"))
    }

    fn refuse(&self, code: Code, cause: &str) -> Diagnostic {
        unreadable(code, &self.path, self.named_at, cause)
    }

    fn too_many_cells(&self) -> Diagnostic {
        self.refuse(Code::Limit, &format!("it has more than {}", counted(MOST_CELLS, "cell")))
    }

    fn damaged(&self, error: &Error) -> Diagnostic {
        match error {
            Error::Xlsx(XlsxError::Password) | Error::Xls(XlsError::Password) | Error::Ods(OdsError::Password) => {
                self.refuse(Code::CannotRead, "it is encrypted").help("save a copy without a password")
            }
            Error::Xls(XlsError::CellLimitExceeded { .. }) | Error::Ods(OdsError::CellLimitExceeded { .. }) => {
                self.too_many_cells()
            }
            _ => self
                .refuse(Code::CannotRead, &format!("it is damaged, or is no {} file ({error})", self.ending))
                .help("open it in a spreadsheet, and save it again"),
        }
    }
}

fn markup_of(workbook: &mut Workbook<'_>, bytes: &[u8], sheet: &str) -> std::result::Result<Markup, Error> {
    let (merged, mut markup) = match workbook {
        Sheets::Xlsx(workbook) => (workbook.merge_cells_by_sheet_name(sheet)?, markup::of_xlsx(bytes, sheet)),
        Sheets::Xls(workbook) => (workbook.merge_cells_by_sheet_name(sheet)?, Markup::default()),
        _ => return Ok(markup::of_ods(bytes, sheet)),
    };
    let merge = |Dimensions { start: (top, left), end: (bottom, right) }| Merge {
        rows: top as usize + 1..bottom.max(top) as usize + 2,
        columns: left as usize..right.max(left) as usize + 1,
    };
    markup.merges = merged.into_iter().map(merge).collect();
    Ok(markup)
}

/// A filter hides rows without deleting them, so whoever saved the sheet may not expect them to count.
fn hidden_rows(rows: &[Row], markup: &Markup) -> Option<Diagnostic> {
    let is_hidden = |row: &&Row| {
        let next = markup.hidden_rows.partition_point(|hidden| hidden.end <= row.number);
        markup.hidden_rows.get(next).is_some_and(|hidden| hidden.contains(&row.number))
    };
    let mut hidden = rows.iter().filter(is_hidden);
    let first = hidden.next()?;
    let note = Diagnostic::new(Code::HiddenRows, format!("this sheet hides {}", counted(1 + hidden.count(), "row")));
    Some(note.at(first.span, "hidden, and read like any other").help("delete the rows that should not count"))
}
