"""What the recordings of tmux cannot show: badges, large trees, and items that go away."""

import pytest

from herdrmux.agents.state import AgentState, AgentStatus
from herdrmux.model.environment import Environment
from herdrmux.model.layout.splitting import Split
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations.buffers import delete_buffer, set_buffer
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.layouts import resize_window
from herdrmux.model.operations.panes import set_title, split_pane
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import create_window, rename_window
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.variables.picker_formats import BUFFER_FORMAT, CUSTOMIZE_FORMAT, TREE_FORMAT
from herdrmux.model.world import ServerFacts, World
from herdrmux.terminal.input.keys import ENTER, Key
from herdrmux.view.modes.pickers.buffers import BufferPicker
from herdrmux.view.modes.pickers.customize import CustomizePicker
from herdrmux.view.modes.pickers.sessions import SessionPicker
from herdrmux.view.modes.pickers.settings import PreviewSize, Settings
from herdrmux.view.rows import row_width

FORMATS = {
    SessionPicker: TREE_FORMAT,
    BufferPicker: BUFFER_FORMAT,
    CustomizePicker: CUSTOMIZE_FORMAT,
}


class Scene:
    """A world with no programs, and the host of a picker in its first pane."""

    def __init__(self):
        self.world = World(lambda: 0, ServerFacts())
        self.timers, self.chosen, self.jobs = [], [], []
        self.home = self.session("home")

    def session(self, name, windows=1):
        session = create_session(self.world, name, "/", Environment())
        for index in range(windows):
            session.current = create_window(self.world, session, index, (60, 24))
            rename_window(self.world, session.current.window, f"w{index}")
        return Target.of_session(session)

    def open(self, kind=SessionPicker, **settings):
        formats = FormatContext(self.world, jobs=lambda _, __, job: self.jobs.append(job) or "")
        settings = Settings(**{"template": "", "format": FORMATS[kind], **settings})
        self.picker = kind(self, formats, self.home, settings)
        self.picker.open(zoom=False)

    def run(self, client, template, choices):
        self.chosen += [choice.name for choice in choices]

    def later(self, seconds, action):
        self.timers.append(action)

    def pass_time(self):
        due, self.timers = self.timers, []
        for action in due:
            action()

    def press(self, *keys):
        for key in keys:
            self.picker.press(key if isinstance(key, Key) else Key(key), None)

    @property
    def rows(self):
        return self.picker.rows(self.home.pane.width, self.home.pane.height)

    @property
    def lines(self):
        return ["".join(run.text for run in row).rstrip() for row in self.rows]


@pytest.fixture
def scene():
    return Scene()


def test_a_badge_shows_on_the_agents_pane_window_and_session(scene):
    work = scene.session("work", windows=2)
    split_pane(scene.world, work.pane, Split(Axis.X), 0)
    scene.open(format="text")
    plain = scene.lines
    work.pane.agent_slot.status = AgentStatus("claude", AgentState.BLOCKED, 0)
    changed = {n: line for n, line in enumerate(scene.lines) if line != plain[n]}
    assert changed == {n: plain[n] + "  ! blocked" for n in (3, 6, 7)}
    scene.world.session_options.own["@agent-badges"] = "off"
    assert scene.lines == plain


def test_a_long_line_gives_way_to_its_badge(scene):
    scene.home.pane.agent_slot.status = AgentStatus("claude", AgentState.DONE, 0)
    scene.open(format="x" * 100)
    assert scene.lines[0].endswith("x ✓ done")


def test_only_the_lines_in_view_are_expanded(scene):
    for number in range(10):
        scene.session(f"s{number}", windows=50)
    scene.open(format="#(job)", preview=PreviewSize.OFF)
    assert len(scene.lines) == len(scene.jobs) == 24
    scene.press("G")
    assert len(scene.lines) == 24 and len(scene.jobs) == 48


def test_names_and_contents_stay_text(scene):
    rename_window(scene.world, scene.home.window, "#(one)")
    set_title(scene.world, scene.home.pane, "#(two)")
    scene.session("#(three)\x1b[2J")
    scene.open()
    assert '#(one)*: "#(two)"' in scene.lines[1] and "#(three)[2J: 1 windows" in scene.lines[3]
    set_buffer(scene.world, b"#(four)\x1b]0;x\x07\xff", "#(five)")
    scene.open(BufferPicker)
    assert scene.lines[0].startswith("(0) #(five): ")
    assert scene.lines[13].startswith(r"│ #(four)\033]0;x\a\377 ")
    assert scene.jobs == []


def test_a_key_acts_on_what_exists_now(scene):
    gone, _ = scene.session("gone"), scene.session("kept")
    scene.open()
    scene.press("j", "j")
    kill_session(scene.world, gone.session)
    assert "gone" in scene.lines[3]
    scene.press(ENTER)
    assert scene.chosen == ["=kept:"] and scene.home.pane.mode is None


def test_the_list_follows_changes_and_stops_when_closed(scene):
    scene.open()
    scene.session("late")
    set_title(scene.world, scene.home.pane, "busy")
    scene.pass_time()
    assert '"busy"' in scene.lines[1] and "late" in scene.lines[3]
    scene.press("q")
    scene.pass_time()
    scene.session("later")
    assert scene.timers == []


def test_buffer_mode_ends_with_its_last_buffer(scene):
    set_buffer(scene.world, b"text", "only")
    scene.open(BufferPicker)
    delete_buffer(scene.world, "only")
    scene.pass_time()
    assert scene.home.pane.mode is None


def test_every_user_option_of_a_session_is_listed(scene):
    scene.world.session_options.own.update({"@one": "1", "@two": "2"})
    scene.open(CustomizePicker)
    scene.press("j", "l")
    assert [line.split()[-2:] for line in scene.lines[2:4]] == [["@one:", "1"], ["@two:", "2"]]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("preview", PreviewSize)
def test_any_size_is_filled_exactly(scene, kind, preview):
    set_buffer(scene.world, "漢字".encode() * 40)
    scene.session("漢字" * 9, windows=4)
    scene.open(kind, preview=preview)
    for width, height in [(1, 1), (2, 30), (5, 20), (7, 24), (11, 22), (30, 3), (31, 26)]:
        resize_window(scene.world, scene.home.window, width, height)
        for key in "glj>jG":
            scene.press(key)
            assert [row_width(row) for row in scene.rows] == [width] * height
