"""The explorer's still picture, and the ball in three dimensions."""

from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings


def examples(settings: Settings) -> dict[str, object]:
    """All that the worked examples depend on."""
    return {"seed": settings.seed}


def figures(settings: Settings) -> dict[str, Drawing]:
    return {
        "explorer": drawing("explorer", "figures.explorer", "example"),
        "solid-ball": drawing("explorer", "solid.solid_ball", "solid"),
    }
