def test_an_events_hook_waits_for_a_list_that_gives_others_a_turn(mux):
    mux("new", "-d", "cat")
    mux("set-hook", "-g", "session-renamed", "set -gF @seen '#{@step}'")
    steps = "".join(f"set -g @step {step}\n" for step in range(5001))
    (mux.home / "long.conf").write_text(f"rename renamed\n{steps}")
    mux("source", "long.conf")
    mux.wait_for_format("#{@seen}", "5000")
