DATA = "#1;2;100;0;0" + "-".join(["!200~"] * 10)


def test_a_terminal_with_sixel_gets_the_image_and_another_the_placeholder(mux):
    (mux.home / "image").write_text(f"\x1bPq{DATA}\x1b\\")
    capable = mux.terminal("new", "read go; printf ab; cat image; cat", rows=8)
    capable.wait_for("[0]")
    capable.type("\x1b[6;20;10t\x1b[?62;4;22c")
    mux.wait_for_format("#{client_cell_width} #{m:*sixel*,#{client_termfeatures}}", "10 1")
    mux("send", "Enter")
    whole = f'\x1b[2;3H\x1bPq"1;1;200;60{DATA}\x1b\\'.encode()
    capable.wait_until(lambda: capable.read() or whole in capable.received)
    assert "SIXEL" not in capable.text

    plain = mux.terminal("attach", rows=8)
    plain.wait_for("abSIXEL IMAGE (20x3)++\n  " + "+" * 20 + "\n  " + "+" * 20)
    assert b"!200~" not in plain.received

    mux("send", *["Enter"] * 2)
    capable.wait_until(lambda: capable.read() or b'\x1b[1;3H\x1bPq"1;1;200;36' in capable.received)
    plain.wait_until(lambda: plain.lines[:3] == ["  " + "+" * 20] * 2 + [""])
    mux("send", "-R")
    plain.wait_until(lambda: "+" not in plain.text)
