"""Settings from a line of YAML."""

import yaml
from reference import ROOT

from whyzero.pipeline.settings import load_settings, read_defaults


def load(text):
    return load_settings(read_defaults(ROOT), yaml.safe_load(text))
