"""Where the reader is in a review."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.tasks.review.document import Row, build_rows, comment_on


@dataclass
class ReviewDialog:
    """Text over the diff. Each choice is a key, with its label and its action."""

    title: str
    lines: Sequence[str]
    choices: Mapping[str, tuple[str, Callable[[], None]]] = field(default_factory=dict)
    scrolled: int = 0
    on_close: Callable[[], None] = lambda: None


class Review:
    def __init__(self, diff: Json, is_last_turn: bool) -> None:
        self.rows: list[Row] = []
        self.cursor = self.top = 0
        self.range_start: int | None = None
        self.is_split = False
        self.wants_split: bool | None = None  # by default, if there is room
        self.search = ""
        self.editing = ""  # what Enter does, while a text is being typed
        self.notice = ("", "")  # its style, and its text
        self.dialog: ReviewDialog | None = None
        self.files: list[Json] = []
        self.load(diff, is_last_turn)
        self.cursor = next((at for at, row in enumerate(self.rows) if _is_change(row)), 0)

    def load(self, diff: Json, is_last_turn: bool) -> None:
        place = self._place()
        self.task: Json = diff["task"]
        self.comments: list[Json] = diff["comments"]
        self.note: str = diff.get("note", "")
        self.files, self.is_last_turn = diff["files"], is_last_turn
        self._rebuild(place)

    def set_comments(self, comments: list[Json]) -> None:
        self.comments = comments
        self._rebuild(self._place())

    def set_split(self, is_split: bool) -> None:
        if is_split != self.is_split:
            self.is_split = is_split
            self._rebuild(self._place())

    def _place(self) -> tuple[str, int, int]:
        """The cursor's file and its two line numbers, which outlast a change of rows."""
        row = next((r for r in self.rows[self.cursor :: -1] if r.kind in ("code", "file")), None)
        if row is None:
            return "", 0, 0
        old, new = (side.number if side else 0 for side in (row.old, row.new))
        return self.files[row.file]["path"], old, new

    def _rebuild(self, place: tuple[str, int, int]) -> None:
        (path, old, new), height = place, self.cursor - self.top

        def distance(row: Row) -> float:
            if not old and not new:
                return row.kind != "file"
            side = row.new if new else row.old
            return abs(side.number - (new or old)) if side else float("inf")

        self.rows, self.range_start = build_rows(self.files, self.comments, self.is_split), None
        own = [at for at, r in enumerate(self.rows) if r.file >= 0 and self._path(r) == path]
        self.cursor = min(own, key=lambda at: distance(self.rows[at]), default=0)
        self.top = max(self.cursor - height, 0)

    def _path(self, row: Row) -> str:
        return str(self.files[row.file]["path"])

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def selected(self) -> range:
        start = self.cursor if self.range_start is None else self.range_start
        return range(min(start, self.cursor), max(start, self.cursor) + 1)

    @property
    def unsent(self) -> int:
        return sum(not each.get("is_queued") for each in self.comments)

    def go_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.rows) - 1), 0)
        start = self.range_start
        if start is not None and self.rows[start].file != self.rows[self.cursor].file:
            self.range_start = None

    def scroll(self, count: int) -> None:
        self.top = max(min(self.top + count, len(self.rows) - 1), 0)
        self.go_to(self.cursor + count)

    def jump(self, kind: str, step: int) -> None:
        end = len(self.rows) if step > 0 else -1
        found = (at for at in range(self.cursor + step, end, step) if self.rows[at].kind == kind)
        if (at := next(found, None)) is not None:
            self.go_to(at)
            self.top = max(at - (kind != "file"), 0)

    def go_to_file(self, file: int) -> None:
        self.go_to(next(at for at, row in enumerate(self.rows) if row.file == file))
        self.top = self.cursor

    def find(self, step: int) -> None:
        """It goes round. Case counts only if the text has a capital."""
        count, fold = len(self.rows), str if self.search != self.search.lower() else str.lower
        order = ((self.cursor + step * n) % count for n in range(1, count + 1))
        at = next((at for at in order if self.search in fold(self.rows[at].words)), None)
        if at is None:
            self.notice = "problem", f"Not found: {self.search}"
        elif self.search:
            self.go_to(at)

    def comment_here(self) -> Json | None:
        """The one under the cursor, or else an empty one on the selected lines."""
        if (row := self.row) is None:
            return None
        if row.comment is not None and self.range_start is None:
            return row.comment
        return comment_on([self.rows[at] for at in self.selected], self._path(row))


def _is_change(row: Row) -> bool:
    return any(side and side.sign != " " for side in (row.old, row.new)) or row.kind == "note"
