use std::process::Command;

use tenon_tests::TestEnv;

#[tokio::test]
async fn bash_completes_a_command_and_nothing_is_stored() {
    let env = TestEnv::default();
    let script = env.tenon(&["completions", "bash"]).await.exits(0).stdout;
    env.write("tenon.bash", script);
    let typing = "source tenon.bash; COMP_WORDS=(tenon mcp to); COMP_CWORD=2; \
                  _tenon tenon to mcp; echo ${COMPREPLY[*]}";
    let shell = Command::new("bash").args(["-c", typing]).current_dir(env.folder()).output();
    assert_eq!(String::from_utf8(shell.unwrap().stdout).unwrap(), "tools\n");
    assert!(!env.home().exists());
    env.tenon(&["completions", "cobol"]).await.exits(2);
}
