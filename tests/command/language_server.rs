//! `solve lsp` against the specification, message by message. `tests/editor` tries its features in an editor.

use super::Folder;
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_NOT_INITIALIZED: i32 = -32002;

const RULES: &str = "params.most = 3\nvariables.x = \"1..most\"\nconstraints.high = \"x > 1\"\n";
const USER: &str = "use = \"rules.toml\"\nconstraints.low = \"x < most\"\n";
/// The lines and columns of `most` in those two.
const DECLARATION: [u64; 2] = [0, 7];
const USE_IN_RULES: [u64; 2] = [1, 18];
const USE_IN_USER: [u64; 2] = [1, 23];

struct Client {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn uninitialized() -> Client {
        let folder = Folder::new();
        let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Client { output: BufReader::new(server.stdout.take().unwrap()), folder, server }
    }

    fn new() -> Client {
        let mut client = Client::uninitialized();
        client.initialize();
        client
    }

    fn initialize(&mut self) -> Json {
        self.ask("initialize", json!({ "processId": null, "rootUri": null, "capabilities": {} }))
    }

    fn uri(&self, start: &str, name: &str) -> String {
        format!("{start}{}", self.folder.path(name).display())
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: Json) {
        self.send_bytes(&framed(message.to_string().as_bytes()));
    }

    fn receive(&mut self) -> Json {
        let mut header = String::new();
        for _ in 0..2 {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn receive_until(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        std::iter::repeat_with(|| self.receive()).find(is_wanted).unwrap()
    }

    fn notify(&mut self, method: &str, params: Json) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.send(json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }));
        self.receive_until(|message| message["id"] == 7)
    }

    fn ask_at(&mut self, method: &str, uri: &str, [line, character]: [u64; 2], mut params: Json) -> Json {
        params["textDocument"] = json!({ "uri": uri });
        params["position"] = json!({ "line": line, "character": character });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn rename(&mut self, uri: &str, place: [u64; 2], name: &str) -> Json {
        self.ask_at("rename", uri, place, json!({ "newName": name }))
    }

    fn send_open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "toml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Returns the puzzle's diagnostics, which show that it has been read.
    fn open(&mut self, uri: &str, text: &str) -> Json {
        self.send_open(uri, text);
        self.diagnostics(uri)
    }

    fn diagnostics(&mut self, uri: &str) -> Json {
        self.receive_until(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
    }

    /// Returns the exit status, and what the server wrote that was not yet received.
    fn exit(mut self) -> (Option<i32>, String) {
        self.notify("exit", Json::Null);
        let mut rest = String::new();
        self.output.read_to_string(&mut rest).unwrap();
        (self.server.wait().unwrap().code(), rest)
    }
}

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// The edits that turn `most` into `limit` in these places.
fn edits(places: &[[u64; 2]]) -> Json {
    let edit = |[line, start]: &[u64; 2]| {
        let [start, end] = [*start, start + 4].map(|character| json!({ "line": line, "character": character }));
        json!({ "range": { "start": start, "end": end }, "newText": "limit" })
    };
    places.iter().map(edit).collect()
}

#[test]
fn reads_every_spelling_of_a_file_uri() {
    for start in ["file://", "file:", "file://localhost", "FILE://LOCALHOST"] {
        for spelling in ["%C3%A9%20%5B1%5D", "%c3%a9%20[1]", "é%20[1]"] {
            let mut client = Client::new();
            std::fs::create_dir(client.folder.path("é [1]")).unwrap();
            client.folder.write("é [1]/rules.toml", RULES);
            let uri = client.uri(start, &format!("{spelling}/user.toml"));
            assert_eq!(client.open(&uri, USER), json!([]), "{uri}");
            let definition = client.ask_at("definition", &uri, USE_IN_USER, json!({}));
            assert_eq!(definition["result"]["uri"], client.uri("file://", "%C3%A9%20%5B1%5D/rules.toml"));
        }
    }
}

#[test]
fn serves_a_buffer_that_has_no_file() {
    let mut client = Client::new();
    assert_eq!(client.open("untitled:Untitled-1", RULES), json!([]));
    let changes = json!({ "untitled:Untitled-1": edits(&[DECLARATION, USE_IN_RULES]) });
    assert_eq!(client.rename("untitled:Untitled-1", DECLARATION, "limit")["result"]["changes"], changes);
}

#[test]
fn names_an_open_file_as_the_editor_spells_it() {
    let mut client = Client::new();
    let (rules, user) = (client.uri("file://localhost", "%72ules.toml"), client.uri("file:", "user.toml"));
    client.open(&rules, RULES);
    client.open(&user, USER);
    assert_eq!(client.ask_at("definition", &user, USE_IN_USER, json!({}))["result"]["uri"], rules);
    let found = client.ask_at("references", &user, USE_IN_USER, json!({ "context": { "includeDeclaration": false } }));
    let uris = Vec::from_iter(found["result"].as_array().unwrap().iter().map(|location| &location["uri"]));
    assert_eq!(uris, [&json!(user), &json!(rules)]);
}

#[test]
fn moves_diagnostics_to_the_editors_spelling_when_it_opens_the_file() {
    let mut client = Client::new();
    let faulty = "define.most = \"none\"\n";
    client.folder.write("rules.toml", faulty);
    let (usual, own) = (client.uri("file://", "rules.toml"), client.uri("file:", "rules.toml"));
    client.send_open(&client.uri("file:", "user.toml"), "use = \"rules.toml\"\nvariables.x = \"1..most\"");
    assert_eq!(client.diagnostics(&usual)[0]["code"], "unknown-name");
    client.send_open(&own, faulty);
    client.receive_until(|message| message["params"] == json!({ "uri": usual, "diagnostics": [] }));
    assert_eq!(client.diagnostics(&own)[0]["code"], "unknown-name");
}

#[test]
fn renames_in_every_open_file_that_shares_the_name() {
    let mut client = Client::new();
    let [rules, one, other, apart] =
        ["rules", "one", "other", "apart"].map(|it| client.uri("file:", &format!("{it}.toml")));
    for (uri, text) in [(&rules, RULES), (&one, USER), (&other, USER), (&apart, RULES)] {
        client.open(uri, text);
    }
    let changes = json!({
        &rules: edits(&[DECLARATION, USE_IN_RULES]),
        &one: edits(&[USE_IN_USER]),
        &other: edits(&[USE_IN_USER]),
    });
    assert_eq!(client.rename(&rules, DECLARATION, "limit")["result"]["changes"], changes);
    assert_eq!(client.rename(&one, USE_IN_USER, "limit")["result"]["changes"], changes);
}

#[test]
fn renames_from_a_used_file_that_is_no_puzzle_on_its_own() {
    for text in ["params.most = 3", "params.most = 3\nconstraints.high = \"x > 1\""] {
        let mut client = Client::new();
        let (rules, user) = (client.uri("file:", "rules.toml"), client.uri("file:", "user.toml"));
        client.send_open(&rules, text);
        client.open(&user, &format!("{USER}variables.x = \"1..9\""));
        let changes = json!({ &rules: edits(&[DECLARATION]), &user: edits(&[USE_IN_USER]) });
        // No message tells that a file which is no puzzle has been read, and until then a rename is refused.
        let mut responses = std::iter::repeat_with(|| client.rename(&rules, DECLARATION, "limit")).take(100);
        let response = responses.find(|response| response.get("result").is_some()).expect(text);
        assert_eq!(response["result"]["changes"], changes, "{text}");
    }
}

#[test]
fn renames_a_param_together_with_the_one_that_replaces_it() {
    let mut client = Client::new();
    let (rules, user) = (client.uri("file:", "rules.toml"), client.uri("file:", "user.toml"));
    client.open(&rules, RULES);
    client.open(&user, "params.most = 5\nuse = \"rules.toml\"\nconstraints.low = \"x < 4\"");
    let changes = json!({ &rules: edits(&[DECLARATION, USE_IN_RULES]), &user: edits(&[DECLARATION]) });
    assert_eq!(client.rename(&rules, DECLARATION, "limit")["result"]["changes"], changes);
    assert_eq!(client.rename(&user, DECLARATION, "limit")["result"]["changes"], changes);
}

#[test]
fn refuses_a_rename_that_could_break_a_file_that_uses_this_one() {
    let cases = [
        ("params.limit = 1", "`limit` is in use already"),
        ("constraints.high = \"x > most +\"", "mend the errors in"),
        ("constraints.high = \"x >", "user.toml may use this name"),
    ];
    for (line, cause) in cases {
        let mut client = Client::new();
        let (rules, user) = (client.uri("file:", "rules.toml"), client.uri("file:", "user.toml"));
        client.open(&rules, RULES);
        client.open(&user, USER);
        let change = json!({ "textDocument": { "uri": user, "version": 2 }, "contentChanges": [{ "text": format!("{USER}{line}") }] });
        client.notify("textDocument/didChange", change);
        client.diagnostics(&user);
        let response = client.rename(&rules, DECLARATION, "limit");
        assert!(response["error"]["message"].as_str().is_some_and(|it| it.contains(cause)), "{line}: {response}");
    }
}

#[test]
fn outlives_a_malformed_message() {
    let cases = [
        (framed(b"{ no JSON"), Json::Null, PARSE_ERROR),
        (framed(b"\"\xff\""), Json::Null, PARSE_ERROR),
        (b"Content-Length: many\r\n\r\n{}".to_vec(), Json::Null, PARSE_ERROR),
        (b"Content-Length: 3\r\n\r\n{\"cut\": 1}".to_vec(), Json::Null, PARSE_ERROR),
        (b"no header\r\n\r\n".to_vec(), Json::Null, PARSE_ERROR),
        (framed(b"[]"), Json::Null, INVALID_REQUEST),
        (framed(br#"{"jsonrpc": "2.0", "id": 1, "method": 5}"#), json!(1), INVALID_REQUEST),
        (framed(br#"{"jsonrpc": "2.0", "id": "a", "method": "no/such"}"#), json!("a"), METHOD_NOT_FOUND),
        (
            framed(br#"{"jsonrpc": "2.0", "id": 2, "method": "textDocument/hover", "params": {}}"#),
            json!(2),
            INVALID_PARAMS,
        ),
    ];
    let mut client = Client::new();
    for (bytes, id, code) in cases {
        client.send_bytes(&bytes);
        let response = client.receive();
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{}", bytes.escape_ascii());
    }
    client.notify("textDocument/didOpen", json!({ "textDocument": 5 }));
    assert_eq!(client.open("untitled:1", RULES), json!([]));
}

#[test]
fn refuses_requests_and_drops_notifications_before_initialize() {
    let mut client = Client::uninitialized();
    client.send_open("untitled:1", RULES);
    assert_eq!(client.rename("untitled:1", DECLARATION, "limit")["error"]["code"], SERVER_NOT_INITIALIZED);
    assert_eq!(client.ask("shutdown", Json::Null)["error"]["code"], SERVER_NOT_INITIALIZED);
    assert_eq!(client.initialize()["result"]["serverInfo"]["name"], "solve");
    assert_eq!(client.rename("untitled:1", DECLARATION, "limit").get("result"), Some(&Json::Null));
    assert_eq!(client.initialize()["error"]["code"], INVALID_REQUEST);
}

#[test]
fn refuses_requests_and_drops_notifications_after_shutdown() {
    let mut client = Client::new();
    client.open("untitled:1", RULES);
    assert_eq!(client.ask("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(client.rename("untitled:1", DECLARATION, "limit")["error"]["code"], INVALID_REQUEST);
    assert_eq!(client.initialize()["error"]["code"], INVALID_REQUEST);
    // A running server would clear the diagnostics of a closed file.
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": "untitled:1" } }));
    assert_eq!(client.exit(), (Some(0), String::new()));
}

#[test]
fn answers_a_waiting_request_before_it_shuts_down() {
    let mut client = Client::new();
    client.send_open(
        "untitled:1",
        "variables.x = \"1..9\"\nconstraints.c = \"x != i for i in 1..9999999, j in 1..9999999 if i < 0\"",
    );
    let params = json!({ "textDocument": { "uri": "untitled:1" } });
    client.send(json!({ "jsonrpc": "2.0", "id": 1, "method": "textDocument/semanticTokens/full", "params": params }));
    client.send(json!({ "jsonrpc": "2.0", "id": 2, "method": "shutdown" }));
    let first = client.receive_until(|message| message.get("id").is_some());
    assert!(first["id"] == 1 && first["result"]["data"].is_array(), "{first}");
}

#[test]
fn exits_with_1_unless_it_was_shut_down() {
    assert_eq!(Client::uninitialized().exit().0, Some(1));
    assert_eq!(Client::new().exit().0, Some(1));
}
