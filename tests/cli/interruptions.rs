//! A run that is stopped while it writes leaves no text behind.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::corpus::{jsonl, notes};
use crate::support::*;

/// A run that has written part of its output, and waits for more input.
fn unfinished(mut command: Command) -> Child {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let bulky = notes("bulk", 100).into_iter().map(|note| note.after(&" ".repeat(20_000)));
    // A pipe holds little, so most of this has been converted once it is all sent.
    child.stdin.as_mut().unwrap().write_all(jsonl(&bulky.collect::<Vec<_>>()).as_bytes()).unwrap();
    child
}

/// Waiting then closes its input, as when Ctrl-C ends a whole pipeline.
fn signal(child: &Child, number: i32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{number} {}", child.id())]).status().unwrap().success());
}

#[test]
fn ctrl_c_or_termination_leaves_the_earlier_output_and_nothing_else() {
    const SIGNALS: [i32; 2] = [2, 15];
    let dir = Dir::with_notes();
    for output in ["brat -o out", "jsonl -o out.jsonl"] {
        dir.run(&format!("convert train.jsonl --to {output}"));
        let before = dir.contents();
        for (number, keeps_input_open) in SIGNALS.into_iter().zip([false, true]) {
            // Tests that run in the background inherit an ignored SIGINT.
            let mut command = dir.program("env");
            command.args(["--default-signal=INT", HARE, "convert", "-", "--to"]).args(output.split(' '));
            let mut child = unfinished(command);
            let _input = child.stdin.take_if(|_| keeps_input_open);
            signal(&child, number);
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert!(dir.contents() == before, "{:?}", dir.files(""));
        }
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    let dir = Dir::new();
    let mut shell = dir.program("sh");
    shell.args(["-c", "trap '' HUP; exec \"$@\"", "sh", HARE, "convert", "-", "--to", "text", "-o", "out"]);
    let mut child = unfinished(shell);
    signal(&child, 1);
    assert!(child.wait().unwrap().success());
    assert_eq!(dir.files("out").len(), 100);
}

#[test]
fn a_killed_write_of_a_file_leaves_nothing() {
    let dir = Dir::new();
    let mut child = unfinished(dir.command("convert - --to jsonl -o out.jsonl"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(dir.files(""), [""; 0]);
}

#[test]
fn what_a_killed_write_of_a_folder_left_goes_with_the_next_run() {
    let dir = Dir::with_notes();
    let hidden = || dir.files("").iter().filter(|name| name.starts_with(".out.")).count();
    let mut child = unfinished(dir.command("convert - --to brat -o out"));
    dir.run("convert test.jsonl --to brat -o out");
    assert!(hidden() > 50, "a live run's files must stay");
    child.kill().unwrap();
    child.wait().unwrap();
    dir.run("convert test.jsonl --to brat -o out");
    assert_eq!(hidden(), 0);
}
