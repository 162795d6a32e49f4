//! The answers to an editor's requests. Each is `None` for a file that is not open or is no puzzle.

use super::document::{Documents, Stage};
use super::places::{Lines, Locator};
use super::wire;
use crate::base::source::{SourceId, Span};
use crate::shells::editor::{self, Analysis, Edit, KINDS, Suggestion, colours, path_of_source};
use gen_lsp_types::json_rpc::{Error, Id, ResponseObject};
use gen_lsp_types::{LspRequestMethod as Method, *};
use serde_json::Value as Json;
use std::collections::HashMap;

pub fn initialize() -> InitializeResult {
    let sync =
        TextDocumentSyncOptions::new(Some(true), Some(TextDocumentSyncKind::Full), None, None, Some(true.into()));
    let triggers = Some(vec![".".into(), "'".into()]);
    let fixes = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QuickFix]), ..Default::default() };
    let legend = SemanticTokensLegend::new(KINDS.map(String::from).into(), Vec::new());
    let tokens = SemanticTokensOptions { legend, full: Some(true.into()), ..Default::default() };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: triggers, ..Default::default() }),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        code_action_provider: Some(fixes.into()),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    };
    InitializeResult::new(capabilities, Some(ServerInfo::new("solve".into(), Some(env!("CARGO_PKG_VERSION").into()))))
}

pub fn to(id: Id, method: &str, params: Json, open: &Documents) -> ResponseObject {
    match Method::from(method) {
        Method::TextDocumentHover => call::<HoverRequest>(id, params, |it| Ok(hover(open, it))),
        Method::TextDocumentCompletion => call::<CompletionRequest>(id, params, |it| Ok(completion(open, it))),
        Method::TextDocumentDefinition => call::<DefinitionRequest>(id, params, |it| Ok(definition(open, it))),
        Method::TextDocumentReferences => call::<ReferencesRequest>(id, params, |it| Ok(references(open, it))),
        Method::TextDocumentRename => call::<RenameRequest>(id, params, |it| rename(open, it)),
        Method::TextDocumentCodeAction => call::<CodeActionRequest>(id, params, |it| Ok(quick_fixes(open, it))),
        Method::TextDocumentSemanticTokensFull => call::<SemanticTokensRequest>(id, params, |it| Ok(tokens(open, it))),
        _ => ResponseObject::from_error(id, wire::error(ErrorCodes::MethodNotFound, format!("no method `{method}`"))),
    }
}

fn call<R: Request>(id: Id, params: Json, answer: impl Fn(R::Params) -> Result<R::Result, Error>) -> ResponseObject {
    let params = serde_json::from_value(params).map_err(|cause| wire::error(ErrorCodes::InvalidParams, cause));
    match params.and_then(answer) {
        Ok(result) => ResponseObject::from_success::<R>(id, result),
        Err(error) => ResponseObject::from_error(id, error),
    }
}

/// The analysis of the document that a request is about, and the offset of the cursor in it.
fn cursor(open: &Documents, at: TextDocumentPositionParams) -> Option<(Analysis<'_>, usize)> {
    let document = open.get(&at.text_document.uri)?;
    Some((document.stage.analysis()?, Lines::of(&document.text).offset(at.position)))
}

fn hover(open: &Documents, params: HoverParams) -> Option<Hover> {
    let (analysis, offset) = cursor(open, params.text_document_position_params)?;
    let (span, text) = analysis.hover(offset)?;
    let range = Locator::new(open).span(analysis, span).map(|location| location.range);
    Some(Hover::new(MarkupContent::new(MarkupKind::Markdown, text).into(), range))
}

fn definition(open: &Documents, params: DefinitionParams) -> Option<DefinitionResponse> {
    let (analysis, offset) = cursor(open, params.text_document_position_params)?;
    Some(Definition::from(Locator::new(open).span(analysis, analysis.definition(offset)?)?).into())
}

fn references(open: &Documents, params: ReferenceParams) -> Option<Vec<Location>> {
    let (analysis, offset) = cursor(open, params.text_document_position_params)?;
    let left_out = analysis.definition(offset).filter(|_| !params.context.include_declaration);
    let mut locator = Locator::new(open);
    let spans = analysis.references(offset).into_iter().filter(|span| Some(*span) != left_out);
    Some(spans.filter_map(|span| locator.span(analysis, span)).collect())
}

fn completion(open: &Documents, params: CompletionParams) -> Option<CompletionResponse> {
    let at = params.text_document_position_params;
    let document = open.get(&at.text_document.uri)?;
    let lines = Lines::of(&document.text);
    let offset = lines.offset(at.position);
    let (start, suggestions) = document.fullest_analysis()?.completions(&document.text, offset);
    let range = lines.range(start..offset);
    let item = |Suggestion { label, kind, detail, help }| CompletionItem {
        kind: Some(match kind {
            "function" => CompletionItemKind::Function,
            "property" => CompletionItemKind::Field,
            "variable" => CompletionItemKind::Variable,
            "keyword" => CompletionItemKind::Keyword,
            _ => CompletionItemKind::Value,
        }),
        detail: Some(detail),
        documentation: help.map(|help| MarkupContent::new(MarkupKind::Markdown, help).into()),
        text_edit: Some(TextEdit::new(range, label.clone()).into()),
        label,
        ..Default::default()
    };
    Some(Vec::from_iter(suggestions.into_iter().map(item)).into())
}

fn rename(open: &Documents, params: RenameParams) -> Result<Option<WorkspaceEdit>, Error> {
    let failure = |cause: String| wire::error(LspErrorCodes::RequestFailed, cause);
    let at = params.text_document_position_params;
    let Some(document) = open.get(&at.text_document.uri) else { return Ok(None) };
    if !open.values().any(|other| other.may_read(&document.path)) {
        return Ok(None);
    }
    let programs = Vec::from_iter(open.values().filter_map(|other| Some(other.stage.analysis()?.program)));
    let offset = Lines::of(&document.text).offset(at.position);
    let edits = editor::rename(&programs, &document.path, offset, &params.new_name).map_err(failure)?;
    for path in edits.iter().map(|edit| path_of_source(edit.source)) {
        if let Some(missed) = open.values().find(|other| other.may_read(&path) && !other.reads(&path)) {
            let name = missed.path.display();
            return Err(failure(format!("{name} may use this name, but has errors or is still being read")));
        }
    }
    Ok(Some(workspace_edit(open, edits)))
}

fn quick_fixes(open: &Documents, params: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let document = open.get(&params.text_document.uri)?;
    let (analysis, lines) = (document.stage.analysis()?, Lines::of(&document.text));
    let [start, end] = [params.range.start, params.range.end].map(|position| lines.offset(position) as u32);
    let is_here =
        |(span, _): &(Span, String)| span.source == SourceId::default() && span.start <= end && start <= span.end;
    let action = |(span, word): (Span, &str)| {
        let edit = Edit { source: analysis.program.sources.get(span.source), bytes: span.bytes(), text: word.into() };
        CodeActionResponse::CodeAction(CodeAction {
            title: format!("Change to `{word}`"),
            kind: Some(CodeActionKind::QuickFix),
            is_preferred: Some(true),
            edit: Some(workspace_edit(open, vec![edit])),
            ..Default::default()
        })
    };
    let diagnostics = analysis.diagnostics();
    let here = diagnostics.iter().filter(|diagnostic| diagnostic.labels.iter().any(is_here));
    Some(here.filter_map(|diagnostic| analysis.fix(diagnostic)).map(action).collect())
}

fn workspace_edit(open: &Documents, edits: Vec<Edit<'_>>) -> WorkspaceEdit {
    let mut locator = Locator::new(open);
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for Edit { source, bytes, text } in edits {
        if let Some(Location { uri, range }) = locator.locate(source, bytes) {
            changes.entry(uri).or_default().push(TextEdit::new(range, text));
        }
    }
    WorkspaceEdit { changes: Some(changes), ..Default::default() }
}

/// The semantic tokens. The protocol gives each token's position relative to the start of the one before.
fn tokens(open: &Documents, params: SemanticTokensParams) -> Option<SemanticTokens> {
    let text = &open.get(&params.text_document.uri).filter(|it| !matches!(it.stage, Stage::NoPuzzle))?.text;
    let lines = Lines::of(text);
    let units = |bytes: std::ops::Range<usize>| text[bytes].encode_utf16().count() as u32;
    let mut data = Vec::new();
    let (mut last_line, mut last_start) = (0, 0);
    for token in colours(text) {
        let (line, line_start) = lines.line_of(token.bytes.start);
        data.push(SemanticToken {
            delta_line: (line - last_line) as u32,
            delta_start: units(last_start.max(line_start)..token.bytes.start),
            length: units(token.bytes.clone()),
            token_type: KINDS.iter().position(|kind| *kind == token.kind)? as u32,
            token_modifiers_bitset: 0,
        });
        (last_line, last_start) = (line, token.bytes.start);
    }
    Some(SemanticTokens { result_id: None, data })
}
