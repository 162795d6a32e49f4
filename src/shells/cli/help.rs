//! `solve --help` and the manual page, which sort the commands by who needs them.

use super::flags::Flags;
use clap::{Arg, Command, CommandFactory};
use clap_mangen::Man;
use std::io;

const GROUPS: [(&str, &[&str]); 5] = [
    ("For anyone who writes a puzzle", &["new", "check", "eval", "why"]),
    ("For setters", &["steps", "hint", "make", "spare", "import", "link", "play", "booklet"]),
    ("For organisers", &["relax", "forced", "verify"]),
    ("For teachers", &["tree", "estimate"]),
    ("For programmers", &["merge", "flatzinc", "minizinc", "lsp", "schema", "completions", "manual"]),
];

const EXAMPLES: &str = "\
solve new queens8                          write a gallery puzzle to queens8.toml
solve queens8.toml                         the first solution
solve queens8.toml --count --set n=12      how many there are for another n
solve make sudoku.toml -n 12 -o booklet.html
solve why rota.toml --assume \"shift.Ann.Tue == 'off'\"
solve tree queens8.toml --set n=4 -o tree.html";

const EXIT_STATUS: &str = "0 answered, 1 the answer is no, 2 bad input, 3 stopped first, 70 a bug in solve.";

fn groups(root: &Command) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &Command>)> {
    let command = |name| root.find_subcommand(name).expect("the groups name only commands");
    GROUPS.into_iter().map(move |(heading, names)| (heading, names.iter().map(command)))
}

/// The clap command with a custom help template, because clap puts all subcommands under one heading.
pub fn command() -> Command {
    let root = Flags::command();
    let (header, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (heading, commands) in groups(&root) {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in commands {
            let about = command.get_about().unwrap_or_default();
            template += &format!("  {literal}{:<13}{literal:#}{about}\n", command.get_name());
        }
    }
    template += &format!("\n{header}Arguments:{header:#}\n{{positionals}}\n");
    template += &format!("\n{header}Options:{header:#}\n{{options}}\n");
    template += &format!("\n{header}Examples:{header:#}\n  {}\n", EXAMPLES.replace('\n', "\n  "));
    template += &format!("\nExit status: {EXIT_STATUS}\n`solve help COMMAND` gives a command's own flags.\n");
    root.help_template(template)
}

/// One page of roff for all commands. The flags that they share with `solve FILE` are explained once.
pub fn manual() -> io::Result<Vec<u8>> {
    let root = Flags::command();
    let mut page = Vec::new();
    let top = Man::new(root.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;

    let is_shared =
        |flag: &Arg| root.get_arguments().any(|own| own.get_id() == flag.get_id() && own.get_help() == flag.get_help());
    for (heading, commands) in groups(&root) {
        page.extend(format!(".SH {}\n", heading.to_uppercase()).bytes());
        for command in commands {
            let name = command.get_name();
            let command = command.clone().bin_name(format!("solve {name}")).disable_help_flag(true);
            let mut sections = Vec::new();
            Man::new(command.clone()).render_synopsis_section(&mut sections)?;
            Man::new(command.clone()).render_description_section(&mut sections)?;
            let own = command.mut_args(|flag| if is_shared(&flag) { flag.hide(true) } else { flag });
            Man::new(own).render_options_section(&mut sections)?;

            page.extend(format!(".SS {name}\n").bytes());
            for line in sections.split_inclusive(|byte| *byte == b'\n') {
                page.extend(if line.starts_with(b".SH") { b".PP\n" } else { line });
            }
        }
    }
    page.extend(format!(".SH EXAMPLES\n.nf\n{}\n.fi\n", EXAMPLES.replace('-', "\\-").replace('\'', "\\(aq")).bytes());
    page.extend(format!(".SH EXIT STATUS\n{EXIT_STATUS}\n").bytes());
    Ok(page)
}
