//! The command line: flags, input and output, signals and exit codes.

mod checkpoint;
mod console;
mod disk;
mod each;
mod flags;
mod flatzinc;
mod help;
mod lines;
mod load;
mod make;
mod merge;
mod output;
mod printer;
mod progress;
mod publish;
mod questions;
mod request;
mod search;
mod starter;
mod stopping;

use crate::api::{self, Attempt, Question};
use crate::base::diagnostic::{Code, Diagnostic, nearest};
use crate::shells::lsp;
use clap::{CommandFactory, FromArgMatches};
use console::{Console, Exit, Handled};
use flags::{Command, Flags};
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

/// The whole of the `solve` binary.
pub fn main() -> ExitCode {
    let executable = std::env::current_exe().unwrap_or_else(|_| "solve".into());
    ExitCode::from(main_as(&executable, &Vec::from_iter(std::env::args_os())))
}

/// Like `main`, for use inside another program, which `executable` starts. `words` are the arguments, beginning with
/// the program's name.
pub fn main_as(executable: &Path, words: &[OsString]) -> u8 {
    let mut out = std::io::BufWriter::with_capacity(1 << 16, std::io::stdout());
    let mut err = std::io::stderr();
    let mut console = Console::standard(&mut out, &mut err, words.iter().any(|word| word == "--json"));
    let outcome = catch_unwind(AssertUnwindSafe(|| run(executable, words, &mut console)))
        .unwrap_or_else(|_| Err(Diagnostic::bug("solve has crashed").into()));
    let exit = console.conclude(outcome);
    console.close(exit) as u8
}

fn run(executable: &Path, words: &[OsString], console: &mut Console<'_>) -> Handled {
    check_subcommand(words)?;
    let flags = match help::command().try_get_matches_from(words).and_then(|matches| Flags::from_arg_matches(&matches))
    {
        Ok(flags) => flags,
        Err(error) => return Ok(console.usage(&error)),
    };
    match flags.command {
        None => search::run(&flags.search, console),
        Some(Command::Check { files, changes }) => Ok(questions::check(&files, &changes, console)),
        Some(Command::Eval { file, expression, changes }) => {
            questions::inspect(&file, &changes, &Question::Eval(expression), console)
        }
        Some(Command::Verify { asked, answer }) => {
            questions::ask(&asked, &Question::Verify(Attempt::File(answer)), console)
        }
        Some(Command::Why(asked)) => questions::ask(&asked, &Question::Why, console),
        Some(Command::Forced { asked, best, svg }) => questions::forced(&asked, best, svg.as_deref(), console),
        Some(Command::Spare { asked, name }) => questions::ask(&asked, &Question::Spare(name), console),
        Some(Command::Relax { asked, names }) => questions::ask(&asked, &Question::Relax(names), console),
        Some(Command::Steps(flags)) => questions::steps(&flags, console),
        Some(Command::Hint { solving, svg }) => questions::hint(&solving, svg.as_deref(), console),
        Some(Command::Make(flags)) => make::run(&flags, console),
        Some(Command::Import { link, output, .. }) => publish::import(&link, output.as_deref(), console),
        Some(Command::Link { file, to, changes }) => publish::link(&file, to, &changes, console),
        Some(Command::Play { asked, output }) => publish::play(&asked, &output, console),
        Some(Command::Booklet { files, output, changes, effort }) => {
            publish::booklet(&files, &output, &changes, &effort, console)
        }
        Some(Command::Tree(flags)) => questions::tree(&flags, console),
        Some(Command::Estimate { asked, probes }) => questions::ask(&asked, &Question::Estimate(probes), console),
        Some(Command::Merge { results, .. }) => merge::run(&results, console),
        Some(Command::New { name, from, .. }) => starter::run(name.as_deref(), from.as_deref(), console),
        Some(Command::Flatzinc(flags)) => flatzinc::run(&flags, console),
        Some(Command::Minizinc { folder }) => flatzinc::install(executable, folder, console),
        Some(Command::Lsp { .. }) => {
            Ok(if lsp::serve(&mut std::io::stdout()).unwrap_or(false) { Exit::Yes } else { Exit::No })
        }
        Some(Command::Schema) => {
            console.say(&format!("{:#}", api::schema()));
            Ok(Exit::Yes)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Flags::command(), "solve", &mut script);
            console.write(&script);
            Ok(Exit::Yes)
        }
        Some(Command::Manual) => {
            console.write(&help::manual().map_err(|_| Diagnostic::bug("the manual could not be made"))?);
            Ok(Exit::Yes)
        }
    }
}

/// clap would take a mistyped subcommand for the puzzle file, and blame the word after it.
fn check_subcommand(words: &[OsString]) -> Result<(), Diagnostic> {
    if let [_, flag, word, _, ..] = words
        && flag == "--json"
        && Flags::command().find_subcommand(word).is_some()
        && !Path::new(word).exists()
    {
        let error = Diagnostic::new(Code::BadFlag, "the command comes before its flags");
        return Err(error.help(format!("write `solve {} --json ...`", word.display())));
    }
    let may_be_command = |word: &&str| word.chars().all(char::is_alphabetic) && !Path::new(word).exists();
    let Some(word) = words.get(1).and_then(|word| word.to_str()).filter(may_be_command) else { return Ok(()) };
    let command = Flags::command();
    let names = command.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    match nearest(word, names).filter(|near| *near != word) {
        Some(near) => Err(Diagnostic::new(Code::BadFlag, format!("`{word}` is neither a command nor a file"))
            .help(format!("did you mean `solve {near}`?"))),
        None => Ok(()),
    }
}
