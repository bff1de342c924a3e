"""What `snakemake -n -p` prints can be read, and run by hand."""

import re
import shlex

import yaml
from reference import ROOT
from workflow_runs import RATES, ROUND, TINY, Workflow, changed, command

PREDICTED = "results/plane/predicted.csv"


def printed(workflow, config, *targets):
    """By the script's name, and in an order in which they can run."""
    output = workflow.run(config, *targets, "--dry-run", "--printshellcmds")
    lines = re.findall(r"^Shell command: (.*scripts/(\w+)\.py.*)", output, re.MULTILINE)
    return [(script, line) for line, script in lines]


def by_hand(workflow, line, ok=True):
    (workflow.folder / "by_hand.sh").write_text(line)
    return command(["bash", "by_hand.sh"], workflow.folder, ok)


def test_the_printed_commands_build_the_same_table_by_hand(tmp_path):
    usual, manual = Workflow(tmp_path / "usual"), Workflow(tmp_path / "by hand")
    config = changed(TINY, scenarios=[ROUND | {"name": "圆碗"}])
    usual.run(config, RATES)
    commands = printed(manual, config, RATES)
    assert [script for script, _ in commands] == ["sample", "solve", "aggregate"]
    for _, line in commands:
        by_hand(manual, line)
    assert manual.tables() == usual.tables() != {}
    assert not manual.jobs(config, RATES), "the workflow accepts what was made by hand"


def test_a_command_holds_only_words_paths_and_the_changed_settings(tmp_path):
    commands = printed(Workflow(tmp_path), {"seed": 7})
    assert {script for script, _ in commands} == {path.stem for path in ROOT.glob("scripts/*.py")}
    for script, line in commands:
        words = shlex.split(line)
        has_settings = script not in ("solve", "gate_claims", "gate_table", "draw_table")
        assert ("--config '{seed: 7}'" in line) == has_settings, line
        assert max(len(part) for word in words[5:] for part in word.split("/")) < 40, line


def test_a_result_of_an_altered_command_is_stale(tmp_path):
    workflow = Workflow(tmp_path)
    [(_, line)] = printed(workflow, changed(TINY, budget=5), PREDICTED)
    by_hand(workflow, line.replace("budget: 5.0", "budget: 4"))
    assert workflow.jobs(changed(TINY, budget=5), PREDICTED) == {"predict_plane": 1}


def test_an_altered_command_cannot_fill_another_shard(tmp_path):
    workflow = Workflow(tmp_path)
    (_, line), *_ = printed(workflow, TINY, RATES)
    refusal = by_hand(workflow, line.replace("trials: 2000", "trials: 20"), ok=False)
    assert re.fullmatch(r"whyzero: plane.plan.rates has no shard .*\n", refusal)
    assert not (tmp_path / "results/shards").exists()


def test_a_command_does_not_grow_with_the_shards(tmp_path):
    commands = printed(Workflow(tmp_path), changed(TINY, trials=10**7) | {"shard_mb": 1}, RATES)
    assert len(commands) > 800
    assert max(len(line) for _, line in commands) < 1000


def test_settings_too_long_for_one_argument(tmp_path):
    unused = [f"a column with a long name, number {n}" for n in range(5000)]
    wide = {"name": "t", "example": "diabetes", "ignore": unused}
    config = TINY | {"tables": {"files": [wide]}}
    assert len(yaml.safe_dump(config)) > 2**17
    Workflow(tmp_path).run(config, PREDICTED)
    assert "round," in (tmp_path / PREDICTED).read_text()
