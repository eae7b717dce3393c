"""Each parser as a function of bytes, with inputs to start from. Only a UserError may come out."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from herdrmux.agents.manifests.reader import check_patterns, read_manifest
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.api.protocol import registry as methods
from herdrmux.commands.running.parsing import ServerParseContext
from herdrmux.commands.running.registry import declarations
from herdrmux.errors import CodedError, UserError
from herdrmux.language.arguments import Signatures
from herdrmux.language.parser import parse_file
from herdrmux.model.environment import Environment
from herdrmux.model.layout.strings import checksum, dump_layout, load_layout
from herdrmux.model.saving.rebuilding import Rebuilding
from herdrmux.model.saving.snapshot import read_snapshot
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import ServerFacts, World
from herdrmux.system.files.manifest_files import parse_document
from herdrmux.system.paths import read_text
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.input.key_decoder import KeyDecoder
from herdrmux.terminal.state import load_state, save_state
from herdrmux.terminal.style import PLAIN
from herdrmux.view.format_draw import draw_format
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.tmux_protocol import MessageReader, ProtocolError, message

ROOT = Path(__file__).parents[2]
_SNAPSHOT = (ROOT / "tests/server/continuity/fixtures/snapshot-1.json").read_bytes()


def _rebuilt(data):
    world = World(lambda: 1e9, ServerFacts(1, 1, "user", "host", "/socket", 1e9))
    sessions = Rebuilding(world, read_snapshot(data), Environment()).sessions
    return [FormatContext(world).at(Target.of_session(session)) for session in sessions]


@cache
def _formats():
    return _rebuilt(_SNAPSHOT)[0]


def emulator(data):
    terminal = Emulator(12, 4, 20)
    for piece in data.split(b"\xff"):
        terminal.feed(piece)
        terminal.screen.resize(len(piece) % 7 + 1, len(piece) % 19 + 1)
    for line in terminal.screen.rows():
        columns = terminal.screen.columns
        assert sum(run.cells for run in line.runs(0, columns)) == columns
    copy = load_state(json.loads(json.dumps(save_state(terminal))))
    assert copy.screen.display == terminal.screen.display


def keys(data):
    decoder = KeyDecoder()
    decoder.kitty = len(data) % 2 == 1
    for piece in data.split(b"\xff"):
        decoder.feed(piece)
    decoder.flush()


def config(data):
    signatures = Signatures(each.signature for each in declarations().values())
    parse_file(read_text(data), "file", ServerParseContext(signatures, _formats(), assigns=False))


def formats(data):
    draw_format(_formats().expand(read_text(data), with_time=True), 30, PLAIN)


def layout(data):
    body = read_text(data)
    loaded = load_layout(f"{checksum(body):04x},{body}", [1, 2])
    loaded.place()
    dump_layout(loaded)


def snapshot(data):
    for context in _rebuilt(data):
        context.all_variables()


def manifest(data):
    suffix = ".toml" if b"[[" in data else ".yaml"
    check_patterns(read_manifest(parse_document(data, "file", suffix)))


def regex(data):
    rust_regex(read_text(data))


def tmux_socket(data):
    reader = MessageReader()
    reader.feed(data)
    with suppress(ProtocolError):
        while reader.next():
            pass
    with suppress(ProtocolError):
        FrameReader().feed(data)


def api_socket(data):
    name, _, text = read_text(data).partition(" ")
    try:
        method, params = methods.declarations()[name], json.loads(text)
    except (KeyError, ValueError, RecursionError):
        return
    with suppress(CodedError):
        method.arguments(params)


SEEDS = {
    emulator: [
        "a\x1b[1;31mé漢\x1b[2;3r\x1b[?1049h\x1b[3@\r\n\xff".encode() + b"\xff\x1b[?1049l",
        b"\x1b]8;;u\x1b\\x\x1b]52;c;YQ==\a\x1b]7501;state=idle\a\x1bP$qm\x1b\\\x1b[4:3m\t\x1b[2b",
        b"\x1b]4;1;?\a\x1b]10;rgb:1/2/3\a\x1b]9;4;1;5\a\x1b[>1u\x1b(0q\x1b[?6h\x1b[2L\x1b]133;A\a",
    ],
    keys: [
        b"\x1b[1;5A\x1b[<0;3;4M\x1b[200~a\x1b[201~\x1b[97:65;2:1u\x1b[27;5;9~\x1b]11;x\a\x1b[M!!!"
    ],
    config: [
        b"%if '#{==:a,b}'\nbind x { display \"$HOME ~\\u00e9\\101\" ; ls }\n%else\nA=1\n%endif\n",
        (ROOT / "examples/herdrmux.conf").read_bytes(),
    ],
    formats: [
        b"#{?#{m/r:a.*,#S},#{=/3/.:#W},#{p-5:#{t/f/%H:start_time}}}#{W:#{P:#D,x}}#{s/a(.)/\\1/i:#T}",
        b"#[fg=red,list=on,align=centre,range=user|a]#{e|*|f|2:3,4}#{R:a,3}#{a:65}#{c:red}#{q:#S}",
    ],
    layout: [b"80x24,0,0{40x24,0,0,1,39x24,41,0[39x12,41,0,2,39x11,41,13,3]}"],
    snapshot: [_SNAPSHOT],
    manifest: [
        (ROOT / "manifests/pi.yaml").read_bytes(),
        b'id="a"\n[[rules]]\nid="r"\nstate="idle"\nregion="bottom_lines(3)"\nregex=["a"]\n',
    ],
    regex: [rb"(?im)^\s*[\x{2800}-\x{28FF}[:alpha:]&&[^a]]\p{L}{1,3}(?P<n>a|\b)\z"],
    tmux_socket: [message(200, b"\1\0\0\0ls\0"), frame(["hello", 1])],
    api_socket: [
        b'pane.split {"direction":"right","ratio":0.5,"env":{"A":"b"},"focus":true}',
        b'events.subscribe {"subscriptions":[{"type":"pane.output_matched","pane_id":"w1:p1"}]}',
        b'agent.wait {"target":"a","until":["idle"],"timeout_ms":5}',
    ],
}
TARGETS = {target.__name__: target for target in SEEDS}


def attempt(target, data):
    with suppress(UserError):
        target(data)
