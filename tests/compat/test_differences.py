"""Where the manual says that herdrmux differs from tmux, it does."""


def test_join_pane_takes_a_percentage(mux):
    mux("new-session", "-d", "-x", "100", "cat", ";", "new-window", "-d", "cat")
    mux("join-pane", "-h", "-p", "30", "-s", ":1")
    assert mux.format("#{pane_width}", "%1") == "30"


def test_a_session_has_the_alerts_of_all_its_windows(mux):
    mux("new-session", "-d", "cat", ";", "new-window", "-d", r"printf '\a'; cat")
    mux.wait_for_format("#{window_bell_flag}#{session_bell_flag}#{session_silence_flag}", "010")
