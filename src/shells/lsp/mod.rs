//! `solve lsp`: a language server on standard input and output. This thread only takes messages and answers from what
//! is known, so no puzzle can block it.

mod answers;
mod diagnostics;
mod document;
mod places;
mod wire;

use diagnostics::{ByUri, Published};
use document::{Document, Documents, Stage};
use gen_lsp_types::json_rpc::{Id, RequestObject, ResponseObject};
use gen_lsp_types::{self as lsp, ErrorCodes, LspNotificationMethod as Notification, LspRequestMethod as Method, Uri};
use serde_json::{Value as Json, from_value};
use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

/// A request waits this long for the analysis of the latest texts, and is then answered from what there is.
const PATIENCE: Duration = Duration::from_millis(300);

enum Event {
    Message(Vec<u8>),
    Analysed { uri: Uri, revision: u64, stage: Stage },
    InputClosed,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Uninitialized,
    Running,
    ShutDown,
}

struct Request {
    id: Id,
    method: String,
    params: Json,
    deadline: Instant,
}

struct Server<'o> {
    output: &'o mut dyn Write,
    events: Sender<Event>,
    phase: Phase,
    documents: Documents,
    published: Published,
    revision: u64,
    waiting: Vec<Request>,
}

/// Returns whether the editor asked for a shutdown before it left.
pub fn serve(output: &mut dyn Write) -> io::Result<bool> {
    let (events, inbox) = mpsc::channel();
    let sender = events.clone();
    std::thread::Builder::new().spawn(move || {
        while let Some(body) = wire::read(&mut io::stdin().lock()) {
            let _ = sender.send(Event::Message(body));
        }
        let _ = sender.send(Event::InputClosed);
    })?;
    let (documents, published, waiting) = Default::default();
    let mut server = Server { output, events, phase: Phase::Uninitialized, documents, published, revision: 0, waiting };
    loop {
        let deadline = server.waiting.first().map(|request| request.deadline);
        match inbox.recv_timeout(deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()))) {
            Ok(Event::Message(body)) => match wire::parse(&body).map(RequestObject::into_parts) {
                Err(refusal) => wire::write(server.output, &refusal)?,
                Ok((method, None, _)) if method == "exit" => break,
                Ok((method, None, params)) => server.take_notification(&method, params.unwrap_or_default())?,
                Ok((method, Some(id), params)) => server.take_request(id, method, params.unwrap_or_default())?,
            },
            Ok(Event::Analysed { uri, revision, stage }) => server.take_stage(&uri, revision, stage)?,
            Ok(Event::InputClosed) => break,
            Err(_timeout) => {}
        }
        server.answer_waiting(Instant::now())?;
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server<'_> {
    fn take_request(&mut self, id: Id, method: String, params: Json) -> io::Result<()> {
        let refuse = |id, code, cause| ResponseObject::from_error(id, wire::error(code, cause));
        let response = match (self.phase, Method::from(method.as_str())) {
            (Phase::Uninitialized, Method::Initialize) => {
                self.phase = Phase::Running;
                ResponseObject::from_success::<lsp::InitializeRequest>(id, answers::initialize())
            }
            (Phase::Uninitialized, _) => refuse(id, ErrorCodes::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(id, ErrorCodes::InvalidRequest, "the server is shut down"),
            (_, Method::Initialize) => refuse(id, ErrorCodes::InvalidRequest, "the server is initialized already"),
            (_, Method::Shutdown) => {
                self.answer_waiting(Instant::now() + PATIENCE)?;
                self.documents.clear();
                self.phase = Phase::ShutDown;
                ResponseObject::from_success::<lsp::ShutdownRequest>(id, ())
            }
            _ => {
                self.waiting.push(Request { id, method, params, deadline: Instant::now() + PATIENCE });
                return Ok(());
            }
        };
        wire::write(self.output, &response)
    }

    /// A notification has no response, so one that is unknown, malformed or sent in the wrong phase is dropped.
    fn take_notification(&mut self, method: &str, params: Json) -> io::Result<()> {
        match Notification::from(method) {
            _ if self.phase != Phase::Running => {}
            Notification::TextDocumentDidOpen => {
                if let Ok(lsp::DidOpenTextDocumentParams { text_document }) = from_value(params) {
                    self.set_text(text_document.uri, Some(text_document.text))?;
                }
            }
            Notification::TextDocumentDidChange => {
                use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
                if let Ok(lsp::DidChangeTextDocumentParams { text_document, mut content_changes }) = from_value(params)
                    && let Some(Whole(change)) = content_changes.pop()
                {
                    self.set_text(text_document.text_document_identifier.uri, Some(change.text))?;
                }
            }
            Notification::TextDocumentDidClose => {
                if let Ok(lsp::DidCloseTextDocumentParams { text_document }) = from_value(params) {
                    self.publish(&text_document.uri, ByUri::new())?;
                    self.set_text(text_document.uri, None)?;
                }
            }
            // Data files may have changed outside the editor, and a save is the time to notice.
            Notification::TextDocumentDidSave => self.analyse(|_| true),
            _ => {}
        }
        Ok(())
    }

    /// Sets a document's text, or closes the document if that is `None`, and reanalyses whatever may depend on it.
    fn set_text(&mut self, uri: Uri, text: Option<String>) -> io::Result<()> {
        // Answer the waiting requests first, since their positions refer to the text before this change.
        self.answer_waiting(Instant::now() + PATIENCE)?;
        let path = places::path_of(&uri);
        if let Some(text) = text {
            let document = self.documents.entry(uri).or_default();
            (document.path, document.text) = (path.clone(), text.into());
        } else {
            self.documents.remove(&uri);
        }
        self.analyse(|document| document.path == path || document.may_read(&path));
        Ok(())
    }

    fn analyse(&mut self, is_affected: impl Fn(&Document) -> bool) {
        let buffers = Vec::from_iter(self.documents.values().map(|it| (it.path.clone(), it.text.as_bytes().to_vec())));
        self.revision += 1;
        for (uri, document) in self.documents.iter_mut().filter(|(_, document)| is_affected(document)) {
            let (events, uri, revision) = (self.events.clone(), uri.clone(), self.revision);
            document.revision = revision;
            let report = move |stage| drop(events.send(Event::Analysed { uri: uri.clone(), revision, stage }));
            document.analyse(buffers.clone(), report);
        }
    }

    fn take_stage(&mut self, uri: &Uri, revision: u64, stage: Stage) -> io::Result<()> {
        let Some(document) = self.documents.get_mut(uri).filter(|document| document.revision == revision) else {
            return Ok(());
        };
        document.reach(stage.clone());
        match stage.analysis() {
            None => self.publish(uri, ByUri::new()),
            // Publish before the final stage only if there are errors. Otherwise the diagnostics from grounding would
            // vanish and reappear at each edit.
            Some(analysis) if !stage.is_final() && !analysis.program.diagnostics.iter().any(|it| it.is_error()) => {
                Ok(())
            }
            Some(analysis) => self.publish(uri, diagnostics::of(&self.documents, uri, analysis)),
        }
    }

    fn publish(&mut self, puzzle: &Uri, diagnostics: ByUri) -> io::Result<()> {
        let notification = RequestObject::from_notification::<lsp::PublishDiagnosticsNotification>;
        let changes = self.published.replace(puzzle, diagnostics);
        changes.into_iter().try_for_each(|params| wire::write(self.output, &notification(params)))
    }

    /// Answers each request whose analyses are ready, or whose deadline is no later than `time`.
    fn answer_waiting(&mut self, time: Instant) -> io::Result<()> {
        let is_due = |request: &mut Request| {
            let is_ready = |(Uri(uri), document): (&Uri, &Document)| {
                let is_asked_about = request.params["textDocument"]["uri"] == *uri;
                if is_asked_about { document.stage.is_final() } else { !matches!(document.stage, Stage::Unread) }
            };
            request.deadline <= time || self.documents.iter().all(is_ready)
        };
        let mut due = self.waiting.extract_if(.., is_due);
        due.try_for_each(|request| {
            wire::write(self.output, &answers::to(request.id, &request.method, request.params, &self.documents))
        })
    }
}
