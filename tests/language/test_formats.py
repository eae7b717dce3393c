"""Each expected value is what tmux 3.6a printed for the same sessions and options."""

import pytest

from compat.harness.worlds import two_sessions
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext

OPTIONS = {
    "@text": "hello world",
    "@path": "/usr/lib/x.so",
    "@wide": "终端ab",
    "@zero": "0",
    "@format": "#S:#I",
    "@odd": "a'b $c;#d",
}
EXPANSIONS = [
    ("#S:#I.#P #W #D", "work:0.2 edit %2"),
    ("## #, #} #{nothing}|", "# , } |"),
    ("#{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}", "39x11+41+13"),
    ("#{?@zero,yes,no} #{?@text,yes,no} #{?nothing,yes}|", "no yes |"),
    ("#{?@zero,a,@text,b,c}", "b"),
    ("#{?#{==:#S,work},a#,b,c}", "a,b"),
    ("#{==:a,a}#{!=:a,a}#{<:10,9}#{>=:b,a}", "1011"),
    ("#{||:0,0,1}#{&&:1,0}#{!:0}#{!!:text}", "1011"),
    ("#{m:h*d,#{@text}}#{m:H*,#{@text}}#{m/i:H*,#{@text}}#{m/r:^h.+o ,#{@text}}", "1011"),
    (
        "#{=5:@text}|#{=-5:@text}|#{=/5/...:@text}|#{=/-5/...:@text}|#{=50:@text}",
        "hello|world|hello...|...world|hello world",
    ),
    ("#{=3:@wide}|#{=-3:@wide}|#{n:@wide} #{w:@wide}", "终|ab|8 6"),
    ("#{p8:@wide}|#{p-8:@wide}|#{p2:@text}", "终端ab  |  终端ab|hello world"),
    ("#{p/\v3/:@zero}|#{p/\x1f3/:@zero}|#{p/\xa03/:@zero}", "0  |0|0"),
    ("#{e|+:\v3,1}|#{e|+:\x1f3,1}|#{e|+:\xa00x3,1}", "4||"),
    ("#{b:@path} #{d:@path}", "x.so /usr/lib"),
    (
        "#{s/o/0/:@text} #{s/(l+)o/<\\1>/:@text} #{s/H/j/i:@text}",
        "hell0 w0rld he<ll> world jello world",
    ),
    ("#{s/l/L/;=4:@text}", "heLL"),
    ("#{q:@odd}", "a\\'b\\ \\$c\\;\\#d"),
    ("#{q/h:@odd}", "a'b $c;##d"),
    ("#{l:#{@text}}", "#{@text}"),
    ("#{@format} #{E:@format}", "#S:#I work:0"),
    ("#{e|+:2,3} #{e|-:2,3} #{e|*:4,5} #{e|/:7,2} #{e|m:7,4}", "5 -1 20 3 3"),
    ("#{e|/|f|3:1,3} #{e|<:9,10} #{e|+:a,1}|", "0.333 1 |"),
    ("#{a:65} #{c:red} #{c:colour200} #{R:ab,3}", "A 800000 ff00d7 ababab"),
    ("#{S:#S }", "work web "),
    ("#{W:#I ,[#I] }", "[0] 1 5 "),
    ("#{P:#D ,[#D] }", "%0 %1 [%2] "),
    ("#{W:#{P:x}#{?loop_last_flag,,-}}", "xxx-x-x"),
    ("#{N:logs}#{N:none}#{N/s:web}", "101"),
    ("#{window_layout}", "d67e,80x24,0,0{40x24,0,0,0,39x24,41,0[39x12,41,0,1,39x11,41,13,2]}"),
    ("#{history-limit} #{mouse} #{status-position}", "2000 0 bottom"),
    ("before #{unclosed", "before "),
    ("#[fg=red]#S#[default]", "#[fg=red]work#[default]"),
]


@pytest.mark.parametrize(("template", "expected"), EXPANSIONS)
def test_expands_as_tmux_does(template, expected):
    world = two_sessions()
    world.session_options.own.update(OPTIONS)
    session = world.session_named("work")
    context = FormatContext(world).at(Target.of_session(session))
    assert context.expand(template) == expected
