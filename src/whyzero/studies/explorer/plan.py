"""The explorer's still picture."""

from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings


def figures(settings: Settings) -> dict[str, Drawing]:
    return {"explorer": drawing("explorer", "figures.explorer", "example")}
