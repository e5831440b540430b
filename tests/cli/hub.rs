//! Downloads from a mock of the hub: its faults, its revisions, and the variables that its own client obeys.

use std::process::{Command, Output};

use crate::mock_hub::{Fault, Hub, MAIN, Request, TAGGED};
use crate::support::{Dir, HARE, assert_holds, assert_refused};

const CACHED: &str = "hub/hub/models--new--name";

fn notes() -> Dir {
    let dir = Dir::new();
    dir.write("note.txt", "the patient walked to the café");
    dir
}

fn online(mut command: Command, hub: &Hub) -> Command {
    let proxies = ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];
    let tokens = ["HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN"];
    for name in proxies.into_iter().chain(tokens).chain(["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]) {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command.env("HF_ENDPOINT", format!("http://{}", hub.address)).env("HF_HUB_DOWNLOAD_TIMEOUT", "2");
    command
}

fn predict(dir: &Dir, hub: &Hub, name: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = online(dir.command(&format!("predict {name} note.txt")), hub);
    command.envs(variables.iter().copied()).output().unwrap()
}

/// Gives the scores' header, once their documents are known to be those of the checkpoint's own folder.
#[track_caller]
fn assert_scored(dir: &Dir, output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    dir.copy(&std::path::Path::new(crate::support::ROOT).join("tests/fixtures/checkpoints/bert"), "local");
    let printed = String::from_utf8_lossy(&output.stdout);
    let (header, documents) = printed.split_once('\n').unwrap();
    let name = header.split('"').skip_while(|part| *part != "name").nth(2).unwrap();
    assert_holds(&dir.run(&format!("predict local note.txt --name {name}")).stdout, documents);
    header.to_owned()
}

fn is_first_shard(request: &Request) -> bool {
    request.method == "GET" && request.path.contains("model-00001")
}

fn ranges(hub: &Hub) -> Vec<String> {
    hub.requests().iter().filter_map(|request| request.header("range")).map(str::to_owned).collect()
}

#[test]
fn shards_are_fetched_once_and_then_need_no_hub() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    assert_holds(&assert_scored(&dir, &predict(&dir, &hub, "new/name", &[])), MAIN);
    assert!(dir.files(CACHED).iter().filter(|file| file.contains("model-0000")).count() > 1);
    let asked = hub.requests().len();
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &[]));
    assert_eq!(hub.requests().len(), asked);
}

#[test]
fn a_stalled_or_cut_download_is_resumed() {
    let hub = Hub::start(|request, earlier| match earlier {
        0 if is_first_shard(request) => Some(Fault::Stall(1000)),
        1 if is_first_shard(request) => Some(Fault::Cut(500)),
        _ => None,
    });
    let dir = notes();
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &[]));
    assert_eq!(ranges(&hub), ["bytes=1000-", "bytes=1500-"]);
}

#[test]
fn a_busy_hub_is_asked_again_but_not_for_ever_and_the_next_run_resumes() {
    let hub = Hub::start(|request, earlier| match earlier {
        0 if is_first_shard(request) => Some(Fault::Cut(700)),
        1..=4 if is_first_shard(request) => Some(Fault::Status(503)),
        0 => Some(Fault::Status(429)),
        _ => None,
    });
    let dir = notes();
    assert_refused("predict", &predict(&dir, &hub, "new/name", &[]), &["503", "5 tries"]);
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &[]));
    assert_eq!(ranges(&hub).last().unwrap(), "bytes=700-");
}

#[test]
fn a_quota_that_is_used_up_is_waited_for_as_the_hub_says() {
    let hub = Hub::start(|request, earlier| (earlier == 0 && is_first_shard(request)).then_some(Fault::QuotaUsedUp));
    let dir = notes();
    let output = predict(&dir, &hub, "new/name", &[]);
    assert_scored(&dir, &output);
    assert_holds(&String::from_utf8_lossy(&output.stderr), "Trying again in 2 s");
}

#[test]
fn no_token_is_sent_where_the_user_has_forbidden_that() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    let variables = [("HF_TOKEN", "secret"), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")];
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &variables));
    assert!(hub.requests().iter().all(|request| request.header("authorization").is_none()));
}

#[test]
fn a_revision_can_be_named_and_a_renamed_repository_keeps_its_commit() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    assert_holds(&assert_scored(&dir, &predict(&dir, &hub, "new/name@refs/pr/1", &[])), TAGGED);
    assert_eq!(dir.read(&format!("{CACHED}/refs/refs/pr/1")), TAGGED);
    assert_scored(&dir, &predict(&dir, &hub, &format!("new/name@{TAGGED}"), &[("HF_HUB_OFFLINE", "1")]));
    assert!(!dir.path(&format!("{CACHED}/refs/main")).exists());

    assert_scored(&dir, &predict(&dir, &hub, "old/name", &[]));
    assert_eq!(dir.read("hub/hub/models--old--name/refs/main"), MAIN);
}

#[test]
fn either_offline_variable_forbids_requests() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    for variable in ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"] {
        assert_refused("predict", &predict(&dir, &hub, "new/name", &[(variable, "TRUE")]), &[variable]);
    }
    assert!(hub.requests().is_empty());
}

#[test]
fn a_token_is_trimmed_and_a_tilde_is_the_home_folder() {
    let hub = Hub::start(|request, _| {
        (request.header("authorization") != Some("bearer secret")).then_some(Fault::Status(401))
    });
    assert_refused("predict", &predict(&notes(), &hub, "new/name", &[]), &["HF_TOKEN"]);
    let dir = notes();
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &[("HF_TOKEN", "secret\r\n")]));

    dir.write("home/key", "secret\n");
    let home = dir.path("home");
    let variables = [("HOME", home.to_str().unwrap()), ("HF_HOME", "~/models"), ("HF_TOKEN_PATH", "~/key")];
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &variables));
    assert_eq!(dir.read("home/models/hub/models--new--name/refs/main"), MAIN);
}

#[cfg(unix)]
#[test]
fn cached_files_follow_the_umask() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    let mut command = online(dir.program("sh"), &hub);
    assert_scored(&dir, &command.args(["-c", "umask 002 && \"$0\" predict new/name note.txt", HARE]).output().unwrap());
    for file in dir.files(CACHED) {
        let metadata = dir.path(&format!("{CACHED}/{file}")).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777, 0o664, "{file}");
    }
}

#[test]
fn a_socks_proxy_is_used_and_an_unknown_kind_is_refused() {
    let (dir, hub) = (notes(), Hub::start(|_, _| None));
    assert_refused(
        "predict",
        &predict(&dir, &hub, "new/name", &[("ALL_PROXY", &format!("gopher://{}", hub.address))]),
        &["ALL_PROXY"],
    );
    assert_scored(&dir, &predict(&dir, &hub, "new/name", &[("ALL_PROXY", &format!("socks5://{}", hub.address))]));
    assert!(hub.requests().iter().all(|request| request.came_by_socks));
}
