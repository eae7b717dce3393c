"""Images in a frame: tmux's placeholder, with a mark by which a client can draw the real one."""

from collections.abc import Mapping

from herdrmux.terminal.graphics.image_marks import image_mark
from herdrmux.terminal.graphics.sixel import Sixel
from herdrmux.terminal.style import PLAIN, Run
from herdrmux.view.rows import Row

# While rows are cut and pasted, each cell of an image is a private character that gives its column.
_FIRST_COLUMN = 0xF0000


def with_columns(row: Row, images: Mapping[str, Sixel]) -> Row:
    """For a row of a pane. An image that is no longer kept leaves blanks."""
    runs, x = [], 0
    for run in row:
        if run.style.link and (mark := image_mark(run.style.link)):
            first = _FIRST_COLUMN + x - mark.x
            if mark.name in images and 0 <= x - mark.x <= mark.columns - run.cells:
                run = run._replace(text="".join(map(chr, range(first, first + run.cells))))
            else:
                run = run._replace(style=run.style._replace(link=""))
        runs.append(run)
        x += run.cells
    return runs


def with_placeholders(row: Row, names: set[str]) -> Row:
    """For a finished row. Adds the names of the images that it shows."""
    runs = []
    for run in row:
        mark = image_mark(run.style.link) if run.style.link else None
        if mark and (column := ord(run.text[0]) - _FIRST_COLUMN) >= 0:
            label = f"SIXEL IMAGE ({mark.columns}x{mark.rows})" * (mark.row == mark.first_row)
            text = label.ljust(mark.columns, "+")[column : column + run.cells]
            link = mark._replace(x=column, cells=run.cells).link
            run = Run(text, run.cells, PLAIN._replace(link=link))
            names.add(mark.name)
        runs.append(run)
    return runs
