"""Pages that are one file each, and work offline."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def write_page(path: Path, template: str, figures: Path, **facts: Any) -> None:
    """Fill a template that extends page.html. Its `figure(stem, ...)` shows one of `figures`."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": _shown, "in_100": _in_100}
    # As images, figures can neither run code nor clash with the page's own ids.
    pictures = {
        file.stem: f"data:image/svg+xml;base64,{b64encode(file.read_bytes()).decode()}"
        for file in sorted(figures.glob("*.svg"))
    }
    page = environment.get_template(template).render(pictures=pictures, **facts)
    path.write_text(page, encoding="utf-8")


def _shown(number: float | None, spec: str = ",") -> str:
    text = "–" if number is None else format(number, spec)
    return text.replace("-", "−")


def _in_100(share: float | None) -> str:
    return _shown(None if share is None else 100 * share, "z.1f")
